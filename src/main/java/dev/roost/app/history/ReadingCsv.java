package dev.roost.app.history;

import dev.roost.broker.StoredReading;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Readings as CSV, a row for each record. */
public final class ReadingCsv {
    public static final String HEADER =
            "time,topic,name,value,unit,string_value,boolean_value,data_value,sum,sequence,received_at,protection\r\n";

    /** Where a formula would begin, also in a spreadsheet that splits at semicolons or tabs and so ignores the quotes. */
    private static final Pattern FORMULA =
            Pattern.compile("(?:^|(?<=[;\\t\\r\\n]))(?=[\\h\"]*+[-=+@\\uff0b\\uff0d\\uff1d\\uff20])");

    private ReadingCsv() {}

    public static void append(StoredReading reading, StringBuilder rows) {
        for (ResolvedRecord record : reading.records()) {
            ResolvedRecord.Value value = record.value();
            rows.append(String.join(
                            ",",
                            RecordTime.of(record.time()),
                            reading.topic(),
                            text(record.name()),
                            value instanceof ResolvedRecord.Numeric numeric ? number(numeric.number()) : "",
                            text(record.unit()),
                            value instanceof ResolvedRecord.Text string ? text(string.text()) : "",
                            value instanceof ResolvedRecord.Flag flag ? Boolean.toString(flag.flag()) : "",
                            value instanceof ResolvedRecord.Data data ? text(Base64Url.encode(data.bytes())) : "",
                            number(record.sum()),
                            reading.isSigned() ? Long.toString(reading.sequence()) : "",
                            reading.receivedAt().toString(),
                            reading.protection().toString()))
                    .append("\r\n");
        }
    }

    private static String number(@Nullable Double number) {
        return number == null ? "" : SenmlWriter.decimal(number);
    }

    private static String text(@Nullable String text) {
        return text == null ? "" : '"' + FORMULA.matcher(text).replaceAll("'").replace("\"", "\"\"") + '"';
    }
}
