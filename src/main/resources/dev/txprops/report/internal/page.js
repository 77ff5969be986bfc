// The address holds the selected step, so that every step has a link. All text is in the markup already.
const steps = document.querySelectorAll(".step");
const last = steps.length;
let current = 0;

function show(number) {
  current = Math.max(0, Math.min(last, number));
  document.getElementById("position").textContent = current ? `Step ${current} of ${last}` : "Start";
  document.getElementById("back").ariaDisabled = current === 0;
  document.getElementById("forward").ariaDisabled = current === last;
  steps.forEach((step, index) => step.ariaCurrent = index + 1 === current ? "step" : null);
  for (const part of document.querySelectorAll("[data-from]")) {
    const from = Number(part.dataset.from);
    const to = Number(part.dataset.to ?? Infinity);
    const isRow = part.tagName === "TR";
    const removed = isRow && to === current;
    part.hidden = !(from <= current && current < to) && !removed;
    part.classList.toggle("written", isRow && from === current && current > 0);
    part.classList.toggle("removed", removed);
  }
}

function go(number) {
  show(number);
  history.replaceState(null, "", `#step-${current}`);
  const parts = current ? ["[aria-current]", "[aria-current] .arrow", "#told", ".written, .removed"] : ["#told", "h1"];
  parts.forEach(part => document.querySelector(part)?.scrollIntoView({ block: "nearest" }));
}

function followAddress() {
  show(Number(/^#step-(\d+)$/.exec(location.hash)?.[1] ?? 0));
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", event => {
  const target = { ArrowRight: current + 1, ArrowDown: current + 1, ArrowLeft: current - 1, ArrowUp: current - 1,
    Home: 0, End: last }[event.key];
  if (target !== undefined && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    go(target);
  }
});
document.getElementById("back").onclick = () => go(current - 1);
document.getElementById("forward").onclick = () => go(current + 1);
steps.forEach((step, index) => step.onclick = event => event.target.closest("a") || go(index + 1));
followAddress();
