package dev.roost.app.stores;

import dev.roost.store.Database;

/** Tests that must pass alike on each kind of database. */
abstract class StoreSuite {
    /** An empty one, with today's schema. */
    abstract Database newDatabase();
}
