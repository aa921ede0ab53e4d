package dev.roost.store;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Statements on one connection, inside whatever transaction it is in. Values always travel as parameters. */
public final class Sql implements AutoCloseable {
    private static final int ROWS_A_STATEMENT = 16;

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final List<Runnable> consequences = new ArrayList<>();

    private final List<Changes.Change> changes = new ArrayList<>();
    private final boolean shared;

    Sql(Connection connection, boolean shared) {
        this.shared = shared;
        this.connection = connection;
    }

    /** Returns the number of rows changed. */
    public int update(String statement, @Nullable Object... values) {
        try {
            return prepare(statement, values).executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs one statement for each item. */
    public <T> void updateEach(String statement, List<T> items, Function<T, Object[]> values) {
        try {
            PreparedStatement prepared = null;
            for (T item : items) {
                prepared = prepare(statement, values.apply(item));
                prepared.addBatch();
            }
            if (prepared != null) {
                prepared.executeBatch();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Inserts rows, given as all their values in turn. The statement ends before its {@code VALUES}. */
    public void insertAll(String into, int columns, List<Object> values) {
        // PostgreSQL's driver joins a batch's rows by itself.
        int joined = shared ? 0 : values.size() - values.size() % (columns * ROWS_A_STATEMENT);
        insertAll(into, columns, ROWS_A_STATEMENT, values.subList(0, joined));
        insertAll(into, columns, 1, values.subList(joined, values.size()));
    }

    private void insertAll(String into, int columns, int rows, List<Object> values) {
        String row = "(?" + ", ?".repeat(columns - 1) + ")";
        updateEach(
                into + " VALUES " + row + (", " + row).repeat(rows - 1),
                Lists.partition(values, columns * rows),
                List::toArray);
    }

    /** Visits rows for as long as the visitor returns true. */
    public void scan(String query, Predicate<Row> visitor, @Nullable Object... values) {
        try (ResultSet results = prepare(query, values).executeQuery()) {
            boolean more = true;
            while (more && results.next()) {
                more = visitor.test(new Row(results));
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public void forEach(String query, Consumer<Row> visitor, @Nullable Object... values) {
        scan(
                query,
                row -> {
                    visitor.accept(row);
                    return true;
                },
                values);
    }

    /** For a large table: another thread visits rows, in order, while the next are read. The visitor must not query. */
    public <T> void load(String query, Function<Row, T> mapper, Consumer<T> visitor, @Nullable Object... values) {
        try (Relay<T> relay = new Relay<>(visitor)) {
            forEach(query, row -> relay.add(mapper.apply(row)), values);
            relay.finish();
        }
    }

    public <T> List<T> list(String query, Function<Row, T> mapper, @Nullable Object... values) {
        List<T> rows = new ArrayList<>();
        forEach(query, row -> rows.add(mapper.apply(row)), values);
        return rows;
    }

    /** For a query that gives one row at most. */
    public <T> Optional<T> find(String query, Function<Row, T> mapper, @Nullable Object... values) {
        return list(query, mapper, values).stream().findFirst();
    }

    /** The next number of a named series, from 1. Once committed, it is never given again. */
    public long nextSerial(String name) {
        return takeSerials(name, 1);
    }

    /** Takes so many numbers of a named series, and returns the last. */
    public long takeSerials(String name, int count) {
        return find(
                        "UPDATE serials SET last_given = last_given + ? WHERE name = ? RETURNING last_given",
                        Row::number,
                        count,
                        name)
                .orElseThrow();
    }

    /** For a write: runs the action on the writer's thread once the transaction is on disk, before any write completes. */
    public void afterCommit(Runnable action) {
        consequences.add(action);
    }

    /** Whether this is PostgreSQL, for the few queries that cannot be the same on both. */
    public boolean isShared() {
        return shared;
    }

    /** For a write: makes other gateways, if there can be any, reload this subject. */
    public void changed(String kind, byte[] subject) {
        if (shared) {
            changes.add(new Changes.Change(kind, subject));
        }
    }

    /** For a {@link Follower}: visits the rows of a query whose one parameter stands in {@code = ANY (?)}. */
    public void forEachAmong(String query, List<byte[]> subjects, Consumer<Row> visitor) {
        forEach(query, visitor, (Object) subjects.toArray(byte[][]::new));
    }

    List<Changes.Change> takeChanges() {
        List<Changes.Change> taken = List.copyOf(changes);
        changes.clear();
        return taken;
    }

    /** Returns what was to run afterwards. */
    List<Runnable> commit() {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw failure(e);
        }
        List<Runnable> due = List.copyOf(consequences);
        consequences.clear();
        return due;
    }

    private PreparedStatement prepare(String text, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            statements.put(text, statement);
        }
        for (int i = 0; i < values.length; i++) {
            // PostgreSQL's text has no room for a zero, and one failed write would take its batch with it.
            statement.setObject(
                    i + 1, shared && values[i] instanceof String value ? value.replace('\0', '\ufffd') : values[i]);
        }
        return statement;
    }

    static StoreException failure(SQLException cause) {
        return new StoreException("the database failed: " + inOneLine(cause), cause);
    }

    static String inOneLine(Throwable failure) {
        return CharMatcher.whitespace().trimAndCollapseFrom(String.valueOf(failure.getMessage()), ' ');
    }

    /** Closes the connection, which drops whatever was not committed. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
