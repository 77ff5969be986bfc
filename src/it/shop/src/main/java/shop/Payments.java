package shop;

import java.io.IOException;

/** A remote service. Repeating a call is harmless. */
public interface Payments {
    void charge(String orderId, int cents) throws IOException;

    void refund(String orderId) throws IOException;
}
