package dev.roost.broker.log;

import com.google.common.collect.Lists;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import dev.roost.broker.sql.ChainTables;
import dev.roost.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Pages through one device's chain. The index finds a marked reading, and the stretch down to the mark before it is
 * followed link by link.
 *
 * @param head where the last stretch starts, or 0
 */
record ChainWalk(Sql sql, Selection selection, long head) {
    List<StoredReading> after(long after, int limit) {
        long floor = ChainTables.deletedThrough(sql, selection.identity());
        List<StoredReading> found = selection.order() == Selection.Order.OLDEST
                ? upward(Math.max(floor, after), limit)
                : downward(after == 0 ? Long.MAX_VALUE : after, floor, limit);
        return found.subList(0, Math.min(limit, found.size()));
    }

    private List<StoredReading> upward(long start, int limit) {
        List<StoredReading> found = new ArrayList<>();
        long above = start;
        while (found.size() < limit) {
            Optional<Long> mark = ChainTables.markAbove(sql, selection.identity(), above);
            found.addAll(Lists.reverse(stretch(mark, above, Long.MAX_VALUE)));
            if (mark.isEmpty()) {
                break;
            }
            above = mark.get();
        }
        return found;
    }

    private List<StoredReading> downward(long below, long floor, int limit) {
        List<StoredReading> found = new ArrayList<>();
        Optional<Long> top = ChainTables.markAbove(sql, selection.identity(), below - 1);
        while (found.size() < limit) {
            Optional<Long> bottom = ChainTables.markBelow(sql, selection.identity(), top.orElse(below))
                    .filter(mark -> mark > floor);
            found.addAll(stretch(top, bottom.orElse(floor), below));
            if (bottom.isEmpty()) {
                break;
            }
            top = bottom;
        }
        return found;
    }

    private List<StoredReading> stretch(Optional<Long> top, long above, long below) {
        return ChainTables.stretch(sql, selection, top.orElse(head), above, below);
    }
}
