package dev.roost.store;

import java.util.List;

/** Writes of one kind that are cheaper together. It gets all of them that share a transaction. */
public interface Bulk<I, O> {
    /** Returns one result for each item. It may run twice, so it must change only the database. */
    List<O> write(Sql sql, List<I> items);
}
