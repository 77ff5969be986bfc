package dev.txprops.lab.internal.lockwindow;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A fixed number of connections. When all are held, the next caller is told at once that the database is busy. */
final class Pool extends SQLiteDataSource {
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
    private final int size;

    Pool(DataSource file, int size) {
        this.size = size;
        try {
            while (idle.size() < size) {
                idle.add(file.getConnection());
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    int held() {
        return size - idle.size();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = idle.poll();
        if (connection == null) {
            throw new SQLiteException("[SQLITE_BUSY] the pool is empty", SQLiteErrorCode.SQLITE_BUSY);
        }
        AtomicBoolean returned = new AtomicBoolean();
        InvocationHandler lent = (proxy, method, arguments) -> {
            if (method.getName().equals("close")) {
                if (!returned.getAndSet(true)) {
                    giveBack(connection);
                }
                return null;
            }
            try {
                return method.invoke(connection, arguments);
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            }
        };
        return (Connection)
                Proxy.newProxyInstance(Pool.class.getClassLoader(), new Class<?>[] {Connection.class}, lent);
    }

    private void giveBack(Connection connection) throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
            connection.setAutoCommit(true);
        }
        idle.add(connection);
    }
}
