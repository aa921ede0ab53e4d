package dev.roost.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The current row of a query. Columns are read from left to right, each once. */
public final class Row {
    private final ResultSet results;
    private int column;

    Row(ResultSet results) {
        this.results = results;
    }

    public long number() {
        return next(results::getLong);
    }

    public boolean flag() {
        return next(results::getBoolean);
    }

    public String text() {
        return requireNonNull(textOrNull());
    }

    public @Nullable String textOrNull() {
        return this.<@Nullable String>next(results::getString);
    }

    public byte[] bytes() {
        return requireNonNull(bytesOrNull());
    }

    public byte @Nullable [] bytesOrNull() {
        return this.<byte @Nullable []>next(results::getBytes);
    }

    @Nullable
    Object anyOrNull() {
        return this.<@Nullable Object>next(results::getObject);
    }

    private <T extends @Nullable Object> T next(Getter<T> getter) {
        try {
            return getter.get(++column);
        } catch (SQLException e) {
            throw Sql.failure(e);
        }
    }

    private interface Getter<T extends @Nullable Object> {
        T get(int column) throws SQLException;
    }
}
