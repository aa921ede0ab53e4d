package dev.roost.app.csv;

import java.util.List;

/**
 * A row's cells, without the spaces around them.
 *
 * @param number as a spreadsheet shows it: from 1, with title rows and empty rows counted
 */
public record CsvRow(int number, List<String> cells) {
    public CsvRow {
        cells = List.copyOf(cells);
    }

    /** The cell in a column counted from 0; empty beyond the row's end. */
    public String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    /** How many columns the row reaches, up to its last cell that is not empty. */
    public int width() {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    int filled() {
        return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
}
