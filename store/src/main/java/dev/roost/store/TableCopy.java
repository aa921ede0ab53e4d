package dev.roost.store;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies every table of a SQLite database into a PostgreSQL database with the same schema. */
public final class TableCopy {
    private static final int ROWS_AT_ONCE = 2000;

    private TableCopy() {}

    private record Column(String name, String type) {}

    /** Replaces what the target's tables hold, inside its transaction. Returns each table's number of rows. */
    public static Map<String, Long> copy(Sql source, Sql target) {
        Map<String, Long> rows = new TreeMap<>();
        target.update("SET LOCAL idle_in_transaction_session_timeout = 0");
        for (String table : source.list(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'flyway%' AND name NOT LIKE 'sqlite%'",
                Row::text)) {
            rows.put(table, copy(source, target, table));
        }
        return rows;
    }

    private static long copy(Sql source, Sql target, String table) {
        List<Column> columns = source.list(
                "SELECT name, type FROM pragma_table_info(?)", row -> new Column(row.text(), row.text()), table);
        String names = String.join(", ", Lists.transform(columns, Column::name));
        String insert = "INSERT INTO " + table + " (" + names + ") VALUES ("
                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
        target.update("DELETE FROM " + table);
        List<Object[]> batch = new ArrayList<>();
        source.forEach("SELECT " + names + " FROM " + table, row -> {
            batch.add(columns.stream().map(column -> value(row, column)).toArray());
            if (batch.size() == ROWS_AT_ONCE) {
                target.updateEach(insert, batch, values -> values);
                batch.clear();
            }
        });
        target.updateEach(insert, batch, values -> values);
        return source.find("SELECT count(*) FROM " + table, Row::number).orElseThrow();
    }

    /** SQLite keeps a boolean as a number. */
    private static @Nullable Object value(Row row, Column column) {
        Object value = row.anyOrNull();
        if (value instanceof Number number) {
            return column.type.equals("BOOLEAN") ? (Object) (number.longValue() != 0) : (Object) number.longValue();
        }
        return value;
    }
}
