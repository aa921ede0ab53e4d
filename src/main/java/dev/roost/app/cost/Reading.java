package dev.roost.app.cost;

import com.upokecenter.cbor.CBORObject;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.ReservedNames;
import dev.roost.verifier.internal.SenmlWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The named numbers of one message. */
record Reading(Map<String, Number> values) {
    private static final Pattern FORM = Pattern.compile("([A-Za-z0-9][\\w.-]{0,47}) ?= ?(-?\\d{1,15}(\\.\\d{1,15})?)");
    private static final int NAME = 0;
    private static final int VALUE = 2;

    static Reading parse(List<String> given) {
        Map<String, Number> values = new LinkedHashMap<>();
        for (String text : given) {
            Matcher form = FORM.matcher(text.strip());
            if (!form.matches()) {
                throw new CommandFailure(
                        Quote.of(text) + " is not NAME=NUMBER with a decimal point, such as temp=21.5");
            }
            String name = form.group(1);
            if (name.equals("measurement_id") || ReservedNames.contains(name)) {
                throw new CommandFailure(Quote.of(name) + " cannot name a value in JSS");
            }
            Number value = form.group(3) == null
                    ? (Number) Long.valueOf(form.group(2))
                    : (Number) Double.valueOf(form.group(2));
            if (values.put(name, value) != null) {
                throw new CommandFailure(Quote.of(name) + " names two values");
            }
        }
        return new Reading(values);
    }

    /** SenML in CBOR with no time, as the firmware sends a fresh reading. */
    byte[] senml() {
        CBORObject pack = CBORObject.NewArray();
        values.forEach((name, value) ->
                pack.Add(CBORObject.NewOrderedMap().Add(NAME, name).Add(VALUE, value)));
        return pack.EncodeToBytes();
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(value -> value.getKey() + "="
                        + SenmlWriter.decimal(value.getValue().doubleValue()))
                .collect(Collectors.joining(" "));
    }
}
