package dev.roost.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Prepares connections that are held for long. */
final class Connections {
    private Connections() {}

    /** Runs the statements, or closes the connection. */
    static Connection setUp(Connection connection, String... settings) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String setting : settings) {
                statement.execute(setting);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
