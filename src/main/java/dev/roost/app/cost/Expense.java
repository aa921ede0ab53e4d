package dev.roost.app.cost;

/**
 * What one reading or one set-up takes.
 *
 * @param bytes in UDP payloads
 * @param airBytes in frames
 */
record Expense(int bytes, int frames, int airBytes, double millijoules) {
    Expense plus(Expense other) {
        return new Expense(
                bytes + other.bytes, frames + other.frames, airBytes + other.airBytes, millijoules + other.millijoules);
    }

    Expense plusWork(double more) {
        return new Expense(bytes, frames, airBytes, millijoules + more);
    }
}
