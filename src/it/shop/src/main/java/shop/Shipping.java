package shop;

import java.io.IOException;

/** A remote service. Repeating a call is harmless. */
public interface Shipping {
    /** Returns false if the item is not in stock. */
    boolean ship(String orderId, String item) throws IOException;
}
