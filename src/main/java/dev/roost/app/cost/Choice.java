package dev.roost.app.cost;

/** One way to protect a reading. */
record Choice(String name, Expense reading, Expense setup) {}
