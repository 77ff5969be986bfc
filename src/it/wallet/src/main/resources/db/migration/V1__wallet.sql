CREATE TABLE account (
    name    text PRIMARY KEY,
    balance bigint NOT NULL
);

CREATE SEQUENCE payment_seq INCREMENT BY 50;

CREATE TABLE payment (
    id          bigint PRIMARY KEY,
    reference   uuid NOT NULL,
    request_key text NOT NULL,
    cents       bigint NOT NULL,
    paid_at     timestamptz NOT NULL
);
