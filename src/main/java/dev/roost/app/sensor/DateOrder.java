package dev.roost.app.sensor;

import java.util.Locale;

/** How to read a date such as 01/02/2025. */
enum DateOrder {
    DAY_FIRST,
    MONTH_FIRST;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
