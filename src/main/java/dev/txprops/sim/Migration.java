package dev.txprops.sim;

import javax.sql.DataSource;

/**
 * Code that builds a schema, such as a call of Flyway or Liquibase. It runs once, outside the scheduler, and every run
 * starts from what it left. Two migrations count as one if they are the same lambda or class with equal captured values.
 */
@FunctionalInterface
public interface Migration {
    /**
     * Builds the schema, and may insert rows too.
     *
     * @param database an empty database, whose connections are closed afterwards
     * @throws Exception if it fails, which makes the check {@link Inconclusive}
     */
    void run(DataSource database) throws Exception;
}
