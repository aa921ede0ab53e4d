package dev.roost.app.csv;

/** A file cannot be used. The message is one line that names the cause and, where there is one, the row. */
public final class CsvException extends Exception {
    private static final long serialVersionUID = 1;

    public CsvException(String message) {
        super(message);
    }

    public CsvException(int row, String problem) {
        super("row " + row + ": " + problem);
    }
}
