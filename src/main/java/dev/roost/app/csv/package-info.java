/** Reads a table as spreadsheets and people save it. */
@NullMarked
package dev.roost.app.csv;

import org.jspecify.annotations.NullMarked;
