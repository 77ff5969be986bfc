package tickets

import javax.sql.DataSource

class BoxOffice(private val database: DataSource) {
    /** Has a race: the seats that it counted may be gone when it takes them. */
    fun checkThenSell(seats: Int) {
        if (free() >= seats) update("UPDATE hall SET free = free - $seats")
    }

    fun sell(seats: Int) = update("UPDATE hall SET free = free - $seats WHERE free >= $seats")

    private fun free() = database.connection.use {
        it.createStatement().executeQuery("SELECT free FROM hall").apply { next() }.getInt(1)
    }

    private fun update(sql: String) = database.connection.use { it.createStatement().executeUpdate(sql) }
}
