/** The data folder and the database: connections, migrations and group commit. It knows no other module. */
@NullMarked
package dev.roost.store;

import org.jspecify.annotations.NullMarked;
