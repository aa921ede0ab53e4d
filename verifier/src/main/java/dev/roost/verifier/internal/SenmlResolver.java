package dev.roost.verifier.internal;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies a pack's base fields to its records and puts them in order of time (RFC 8428, section 4.6). */
final class SenmlResolver {
    private static final double FIRST_ABSOLUTE_TIME = 1 << 28;
    private static final int SECONDARY_UNITS_VERSION = 26;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9:./_-]*+");

    private final Map<SenmlField, Object> base = new EnumMap<>(SenmlField.class);
    private final String topicPath;
    private final double arrival;
    private int position;
    private int version = ResolvedRecord.DEFAULT_VERSION;
    private int characters;

    private SenmlResolver(String topicPath, Instant arrival) {
        this.topicPath = topicPath;
        this.arrival = arrival.toEpochMilli() / 1000.0;
    }

    static List<ResolvedRecord> resolve(List<Map<SenmlField, Object>> pack, String topicPath, Instant arrival)
            throws Refusal {
        SenmlResolver resolver = new SenmlResolver(topicPath, arrival);
        List<ResolvedRecord> records = new ArrayList<>(pack.size());
        for (Map<SenmlField, Object> fields : pack) {
            if (resolver.takeBaseFields(fields)) {
                records.add(resolver.resolveRecord(fields));
            }
        }
        if (records.isEmpty()) {
            throw new Refusal(Reason.BAD_PAYLOAD, "the pack has no record with a value");
        }
        records.sort(Comparator.comparingDouble(ResolvedRecord::time));
        return records;
    }

    /** Returns false for a record that has base fields and nothing else. */
    private boolean takeBaseFields(Map<SenmlField, Object> fields) throws Refusal {
        position++;
        boolean measurement = fields.isEmpty();
        for (Map.Entry<SenmlField, Object> field : fields.entrySet()) {
            if (field.getValue() instanceof Double number) {
                finite(number, field.getKey());
            }
            if (field.getKey().isBase()) {
                base.put(field.getKey(), field.getValue());
            } else {
                measurement = true;
            }
        }
        if (fields.get(SenmlField.BASE_VERSION) instanceof Double claimed) {
            takeVersion(claimed);
        }
        return measurement;
    }

    private void takeVersion(double claimed) throws Refusal {
        int number = (int) claimed;
        if (number != claimed
                || number < 1
                || (number > ResolvedRecord.DEFAULT_VERSION && number != SECONDARY_UNITS_VERSION)) {
            throw bad("has a bver other than 1 to 10, or 26");
        }
        if (position > 1 && number != version) {
            throw bad("has another bver than the records before it");
        }
        version = number;
    }

    private ResolvedRecord resolveRecord(Map<SenmlField, Object> fields) throws Refusal {
        String name = (String) base.getOrDefault(SenmlField.BASE_NAME, "") + fields.getOrDefault(SenmlField.NAME, "");
        if (name.isEmpty()) {
            name = topicPath.substring(1);
        } else if (!NAME.matcher(name).matches()) {
            throw bad(
                    "has the name " + Quote.of(name) + "; a name has A-Za-z0-9:./_- and starts with a letter or digit");
        }
        String unit = text(fields, SenmlField.UNIT, SenmlField.BASE_UNIT);
        count(name);
        count(unit);

        double time = Objects.requireNonNullElse(total(fields, SenmlField.TIME, SenmlField.BASE_TIME), 0.0);
        boolean absolute = time >= FIRST_ABSOLUTE_TIME;
        // Written out, such a date would be read as relative again. A host whose own clock is unset cannot tell.
        if (arrival >= FIRST_ABSOLUTE_TIME && !absolute && arrival + time < FIRST_ABSOLUTE_TIME) {
            throw bad("has a relative time that reaches back before July 1978");
        }
        Double sum = total(fields, SenmlField.SUM, SenmlField.BASE_SUM);
        ResolvedRecord.Value value = value(fields);
        if (value == null && sum == null) {
            throw bad("has neither a value nor a sum");
        }
        return new ResolvedRecord(
                name,
                unit,
                absolute ? time : arrival + time,
                absolute,
                value,
                sum,
                (Double) fields.get(SenmlField.UPDATE_TIME),
                version);
    }

    private ResolvedRecord.@Nullable Value value(Map<SenmlField, Object> fields) throws Refusal {
        List<ResolvedRecord.Value> values = new ArrayList<>(1);
        if (fields.get(SenmlField.STRING_VALUE) instanceof String text) {
            values.add(new ResolvedRecord.Text(text));
        }
        if (fields.get(SenmlField.BOOLEAN_VALUE) instanceof Boolean flag) {
            values.add(new ResolvedRecord.Flag(flag));
        }
        if (fields.get(SenmlField.DATA_VALUE) instanceof byte[] bytes) {
            String contentFormat = text(fields, SenmlField.CONTENT_FORMAT, SenmlField.BASE_CONTENT_FORMAT);
            count(contentFormat);
            values.add(new ResolvedRecord.Data(bytes, contentFormat));
        }
        // A base value stands in for a missing v only in a record that says nothing else.
        if (fields.containsKey(SenmlField.VALUE) || (values.isEmpty() && !fields.containsKey(SenmlField.SUM))) {
            Double number = total(fields, SenmlField.VALUE, SenmlField.BASE_VALUE);
            if (number != null) {
                values.add(new ResolvedRecord.Numeric(number));
            }
        }
        if (values.size() > 1) {
            throw bad("has more than one of v, vs, vb and vd");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    private @Nullable String text(Map<SenmlField, Object> fields, SenmlField field, SenmlField baseField) {
        return (String) (fields.containsKey(field) ? fields.get(field) : base.get(baseField));
    }

    private @Nullable Double total(Map<SenmlField, Object> fields, SenmlField field, SenmlField baseField)
            throws Refusal {
        Double own = (Double) fields.get(field);
        Double shared = (Double) base.get(baseField);
        if (own == null || shared == null) {
            return own == null ? shared : own;
        }
        return finite(own + shared, field);
    }

    private double finite(double number, SenmlField field) throws Refusal {
        if (!Double.isFinite(number)) {
            throw bad("has a " + field.label + " that is not a finite number");
        }
        return number;
    }

    private void count(@Nullable String text) throws Refusal {
        characters += text == null ? 0 : text.length();
        if (characters > Limits.RESOLVED_CHARACTERS) {
            throw new Refusal(Reason.TOO_LARGE, "the pack's names and units resolve to more than 262144 characters");
        }
    }

    private Refusal bad(String problem) {
        return new Refusal(Reason.BAD_PAYLOAD, "record " + position + " " + problem);
    }
}
