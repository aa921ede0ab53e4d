package dev.roost.broker.condition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest {
    private static Conditions conditions(String query) throws Refusal {
        return Conditions.parse(Splitter.on('&').splitToList(query));
    }

    private static Sample sample(String text) {
        return Sample.ofData(0, text.getBytes(UTF_8), "/t");
    }

    /** The values come a second apart, and the first is the answer to the request. */
    @ParameterizedTest
    @CsvSource({
        "c.gt=30, 20 30 31 35 30 29 31, 31 30 31",
        "c.lt=10, 20 10 9 5 10 11, 9 10",
        "c.gt=30&c.lt=10, 20 25 31 5 6 20, 31 5 20",
        "c.st=0.2, 20.1 20.2 20.3 20.4 20.1, 20.3 20.1",
        "c.gt=30&c.st=5, 20 24 25 29 31 32, 25 31",
        "c.band&c.lt=30, 20 29 30 31 31 29, 30 31 31",
        "c.band&c.gt=30, 40 31 30 29, 30 29",
        "c.band&c.gt=10&c.lt=20, 0 9 10 20 21, 10 20",
        "c.band&c.gt=20&c.lt=10, 15 9 10 20 21, 9 21",
        "c.edge=1, false true true false true, true true",
        "c.edge=false, false false true false, false",
        "c.pmin=3, 0 1 2 3 4 5 6, 3 6",
        "c.gt=30&c.pmin=3, 20 31 20 21 22 32, 32",
        "c.edge=1&c.pmin=3, false true true true true, true",
        "c.gt=30&c.pmax=2, 20 21 22 31 32 33, 22 31 33",
        "c.gt=30, 20 broken 21 22, broken 21",
        "other=1, 1 1 2, 1 2"
    })
    void anObserverHearsOnlyWhatItAskedFor(String query, String values, String expected) throws Refusal {
        List<String> series = Splitter.on(' ').splitToList(values);
        Pacer pacer = new Pacer(conditions(query), sample(series.get(0)), 0);
        List<String> reported = new ArrayList<>();
        for (int second = 1; second < series.size(); second++) {
            pacer.take(sample(series.get(second)));
            if (pacer.isDue(second * 1000L)) {
                pacer.markReported(second * 1000L);
                reported.add(series.get(second));
            }
        }
        assertThat(String.join(" ", reported)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "c.gt",
                "c.gt=warm",
                "c.gt=1e9",
                "c.gt=1&c.gt=2",
                "c.st=0",
                "c.pmin=0",
                "c.pmax=-1",
                "c.pmin=2&c.pmax=1",
                "c.epmin=1&c.epmax=1",
                "c.band",
                "c.edge=10",
                "c.con=yes",
                "c.new=1",
                "roost-x=1"
            })
    void aConditionThatMakesNoSenseIsMalformed(String query) {
        assertThatThrownBy(() -> conditions(query))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.reason()).isEqualTo(Reason.MALFORMED));
    }

    @Test
    void theValueOfAPackIsItsNewestRecordOrTheNewestNamedLikeTheTopic() {
        assertThat(pack("[{'n':'a','v':1},{'n':'a','t':-5,'v':2}]")).isEqualTo(sample("1"));
        assertThat(pack("[{'n':'temp','v':1},{'n':'battery','v':2}]")).isEqualTo(sample("1"));
        assertThat(pack("[{'vb':true},{'n':'battery','v':2}]")).isEqualTo(sample("true"));
        assertThat(pack("[{'n':'a','v':1},{'n':'b','v':2}]")).isEqualTo(new Sample.Other());
        assertThat(pack("[{'n':'a','vs':'1'}]")).isEqualTo(new Sample.Other());
    }

    private static Sample pack(String json) {
        return Sample.ofData(110, json.replace('\'', '"').getBytes(UTF_8), "/room/temp");
    }

    @Test
    void aBareValueIsReadFromCbor() {
        assertThat(Sample.ofData(60, HexFormat.of().parseHex("f94d60"), "/t")).isEqualTo(sample("21.5"));
        assertThat(Sample.ofData(60, HexFormat.of().parseHex("15"), "/t")).isEqualTo(sample("21"));
        assertThat(Sample.ofData(60, HexFormat.of().parseHex("f5"), "/t")).isEqualTo(sample("true"));
        assertThat(Sample.ofData(60, HexFormat.of().parseHex("f97e00"), "/t")).isEqualTo(new Sample.Other());
    }

    /** An exception here would keep a publication from the topic's other subscribers. */
    @Property(seed = "7641", tries = 2000)
    void anyPublishedBytesGiveASample(@ForAll @Size(max = 10) byte[] data) {
        for (int format : new int[] {-1, 0, 42, 50, 60, 110, 112}) {
            assertThat(Sample.ofData(format, data, "/t")).isNotNull();
        }
    }
}
