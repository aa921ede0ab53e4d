package dev.roost.app.provisioning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.google.common.base.CharMatcher;
import dev.roost.app.csv.CsvException;
import dev.roost.app.csv.CsvRow;
import dev.roost.app.csv.CsvTable;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Quote;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Devices as a spreadsheet holds them. What {@link #write} gives, {@link #read} takes back unchanged. */
public final class DeviceSheet {
    public static final int MAX_ROWS = 250_000;

    private static final String IDENTITY = "identity";
    private static final String NAME = "name";
    private static final String LOCATION = "location";
    private static final String[] EXPORTED = {IDENTITY, NAME, LOCATION, "state", "kit", "last_seen_at"};

    /** Quotes that were already there count, so that text which starts with one also comes back as it was. */
    private static final Pattern FORMULA = Pattern.compile("'*+[=+\\-@].*", Pattern.DOTALL);

    private static final Pattern SCIENTIFIC = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+\\d+|\\d[.,]\\d+[eE]\\d+");

    private DeviceSheet() {}

    /**
     * A file's devices, in its order.
     *
     * @param ignoredColumns headings that mean nothing here, so that a misspelt one is noticed
     */
    public record Contents(Map<Identity, Details> devices, List<String> ignoredColumns) {}

    /** Reads every row, or names the first that is wrong. An empty cell leaves what a device has. */
    public static Contents read(byte[] file) throws CsvException {
        CsvTable table = CsvTable.read(
                file, cells -> cells.stream().anyMatch(IDENTITY::equalsIgnoreCase), "the column \"identity\"");
        if (table.rows().size() > MAX_ROWS) {
            throw new CsvException(
                    "the file has " + table.rows().size() + " rows; split it into files of at most " + MAX_ROWS);
        }
        for (CsvRow title : table.titles()) {
            if (title.cells().stream().anyMatch(DeviceSheet::isIdentity)) {
                throw new CsvException(
                        title.number(),
                        "a device stands above the header, which is in row "
                                + table.header().number());
            }
        }
        Map<String, Integer> columns = columns(table.header());
        Map<Identity, Details> devices = new LinkedHashMap<>();
        Map<Identity, Integer> firstRows = new HashMap<>();
        for (CsvRow row : table.rows()) {
            if (row.width() > table.header().width()) {
                throw new CsvException(
                        row.number(),
                        "it has more cells than the header; put quotes around a cell that holds the separator");
            }
            Identity identity = identity(row, requireNonNull(columns.get(IDENTITY)));
            Details details = details(row, columns);
            Details earlier = devices.putIfAbsent(identity, details);
            firstRows.putIfAbsent(identity, row.number());
            if (earlier != null && !earlier.equals(details)) {
                throw new CsvException(
                        row.number(),
                        identity + " is also in row " + firstRows.get(identity) + ", with another name or location");
            }
        }
        List<String> ignored = table.header().cells().stream()
                .filter(heading -> !heading.isEmpty() && Arrays.stream(EXPORTED).noneMatch(heading::equalsIgnoreCase))
                .toList();
        return new Contents(devices, ignored);
    }

    /** With a byte order mark, without which Excel does not read it as UTF-8. */
    public static byte[] write(Iterable<Device> devices) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes("\ufeff".getBytes(UTF_8));
        try (SequenceWriter rows = new CsvMapper().writerFor(String[].class).writeValues(file)) {
            rows.write(EXPORTED);
            for (Device device : devices) {
                rows.write(new String[] {
                    device.identity().toString(),
                    asText(device.details().name()),
                    asText(device.details().location()),
                    device.state().toString(),
                    Objects.toString(device.kit(), ""),
                    device.key() == null
                            ? ""
                            : Instant.ofEpochMilli(device.acceptedAt()).toString()
                });
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }

    private static Map<String, Integer> columns(CsvRow header) throws CsvException {
        Map<String, Integer> columns = new HashMap<>();
        for (int i = 0; i < header.width(); i++) {
            String heading = header.cell(i).toLowerCase(Locale.ROOT);
            if (Set.of(IDENTITY, NAME, LOCATION).contains(heading) && columns.put(heading, i) != null) {
                throw new CsvException(header.number(), "the column \"" + heading + "\" stands twice");
            }
        }
        return columns;
    }

    private static Identity identity(CsvRow row, int column) throws CsvException {
        // People type a quote before digits to keep a spreadsheet from taking them for a number.
        String text = CharMatcher.is('\'').trimLeadingFrom(row.cell(column));
        if (text.isEmpty()) {
            throw new CsvException(row.number(), "it has no identity");
        }
        if (SCIENTIFIC.matcher(text).matches()) {
            throw new CsvException(
                    row.number(),
                    "a spreadsheet has turned the identity into the number " + Quote.of(text)
                            + " and lost its digits; format the column as text, and enter it again");
        }
        try {
            return Identity.parse(text);
        } catch (IllegalArgumentException e) {
            throw new CsvException(row.number(), Quote.of(text) + ": " + e.getMessage());
        }
    }

    private static boolean isIdentity(String cell) {
        try {
            Identity.parse(cell);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Details details(CsvRow row, Map<String, Integer> columns) throws CsvException {
        try {
            return new Details(text(row, columns.get(NAME)), text(row, columns.get(LOCATION)));
        } catch (IllegalArgumentException e) {
            throw new CsvException(row.number(), String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String text(CsvRow row, @Nullable Integer column) {
        String cell = column == null ? "" : row.cell(column);
        if (cell.isEmpty()) {
            return null;
        }
        return cell.startsWith("'") && FORMULA.matcher(cell).matches() ? cell.substring(1) : cell;
    }

    private static String asText(@Nullable String text) {
        if (text == null) {
            return "";
        }
        return FORMULA.matcher(text).matches() ? "'" + text : text;
    }
}
