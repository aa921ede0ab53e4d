package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The fields of SenML (RFC 8428, and RFC 9193 for Content-Formats), with their labels and types. */
enum SenmlField {
    BASE_VERSION("bver", -1, Kind.NUMBER),
    BASE_NAME("bn", -2, Kind.TEXT),
    BASE_TIME("bt", -3, Kind.NUMBER),
    BASE_UNIT("bu", -4, Kind.TEXT),
    BASE_VALUE("bv", -5, Kind.NUMBER),
    BASE_SUM("bs", -6, Kind.NUMBER),
    BASE_CONTENT_FORMAT("bct", null, Kind.TEXT),
    NAME("n", 0, Kind.TEXT),
    UNIT("u", 1, Kind.TEXT),
    VALUE("v", 2, Kind.NUMBER),
    STRING_VALUE("vs", 3, Kind.TEXT),
    BOOLEAN_VALUE("vb", 4, Kind.BOOLEAN),
    SUM("s", 5, Kind.NUMBER),
    TIME("t", 6, Kind.NUMBER),
    UPDATE_TIME("ut", 7, Kind.NUMBER),
    DATA_VALUE("vd", 8, Kind.DATA),
    CONTENT_FORMAT("ct", null, Kind.TEXT);

    /** What a field holds: a Double, a String, a Boolean or a byte array. */
    enum Kind {
        NUMBER,
        TEXT,
        BOOLEAN,
        DATA
    }

    static final Map<String, SenmlField> BY_JSON_LABEL =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(field -> field.label, field -> field));
    static final Map<CBORObject, SenmlField> BY_CBOR_LABEL =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(SenmlField::cborLabel, field -> field));

    final String label;
    final Kind kind;
    private final @Nullable Integer number;

    SenmlField(String label, @Nullable Integer number, Kind kind) {
        this.label = label;
        this.number = number;
        this.kind = kind;
    }

    CBORObject cborLabel() {
        return number == null ? CBORObject.FromObject(label) : CBORObject.FromObject(number.intValue());
    }

    boolean isBase() {
        return label.charAt(0) == 'b';
    }
}
