package dev.roost.app.rest;

import dev.roost.app.history.ReadingCsv;
import dev.roost.broker.History;
import dev.roost.broker.Selection;
import dev.roost.broker.StoredReading;
import java.util.function.Supplier;

/** A selection of readings as CSV, piece by piece. No query stays open while the client reads. */
final class CsvExport implements Supplier<Streams.Step> {
    private static final int READINGS = 200;
    private static final int PIECE_CHARACTERS = 128 * 1024;

    private final History history;
    private final Selection selection;
    private String header = ReadingCsv.HEADER;
    private long after;

    CsvExport(History history, Selection selection) {
        this.history = history;
        this.selection = selection;
    }

    @Override
    public Streams.Step get() {
        StringBuilder rows = new StringBuilder(header);
        header = "";
        for (StoredReading reading : history.after(selection, after, READINGS)) {
            ReadingCsv.append(reading, rows);
            after = reading.position();
            if (rows.length() > PIECE_CHARACTERS) {
                break;
            }
        }
        return rows.isEmpty() ? Streams.Silence.END : new Streams.Piece(rows.toString());
    }
}
