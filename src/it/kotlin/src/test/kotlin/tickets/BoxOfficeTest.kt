package tickets

import dev.txprops.jqwik.Scenario
import net.jqwik.api.Arbitraries
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

data class Order(val seats: Int)

class BoxOfficeTest {
    private val orders = Arbitraries.integers().between(1, 3).map(::Order).list().ofMinSize(1).ofMaxSize(3)

    private fun selling(name: String, serve: BoxOffice.(Int) -> Unit) =
        Scenario.ofList(name, Order::class.java, orders) { world, orders ->
            val hall = world.node("hall").database("CREATE TABLE hall (free INT); INSERT INTO hall VALUES (3)")
            for (order in orders) {
                world.actor("buyer") { BoxOffice(hall).serve(order.seats) }
            }
            fun free() = hall.column("SELECT free FROM hall").single().toInt()
            world.always("never oversold") { free() >= 0 }
            world.eventually("something is sold") { assertThat(free()).isLessThan(3) }
        }

    @Test
    fun `one statement never oversells`() {
        selling("tickets/sell") { sell(it) }.check()
    }

    @Test
    fun `a check before the sale never oversells`() {
        selling("tickets/check-then-sell") { checkThenSell(it) }.check()
    }
}
