package dev.roost.verifier;

import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.json;
import static dev.roost.verifier.Samples.resolve;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SenmlTest {
    /** The arrival is at 1760000100, on the topic /temp. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        [{'bn':'a:','bu':'Cel'},{'n':'x','v':0}] | {'n':'a:x','u':'Cel','v':0,'t':1760000100}
        [{'bt':1760000000.125,'t':0.25,'v':1}] | {'n':'temp','v':1,'t':1760000000.375}
        [{'t':-90,'v':1}] | {'n':'temp','v':1,'t':1760000010}
        [{'t':268435456,'v':1}] | {'n':'temp','v':1,'t':268435456}
        [{'t':268435455,'v':1}] | {'n':'temp','v':1,'t':2028435555}
        [{'v':2.15E1}] | {'n':'temp','v':21.5,'t':1760000100}
        [{'bver':5,'v':1}] | {'bver':5,'n':'temp','v':1,'t':1760000100}
        [{'bver':26,'u':'ppm','v':1}] | {'bver':26,'n':'temp','u':'ppm','v':1,'t':1760000100}
        [{'bver':10,'bv':10,'bs':5,'v':1,'s':2,'ut':60}] | {'n':'temp','v':11,'s':7,'t':1760000100,'ut':60}
        [{'bv':10,'vb':false}] | {'n':'temp','vb':false,'t':1760000100}
        [{'s':2}] | {'n':'temp','s':2,'t':1760000100}
        [{'bct':'60','vd':'AQ'}] | {'n':'temp','t':1760000100,'vd':'AQ','ct':'60'}
        [{'v':1,'other':[{}]}] | {'n':'temp','v':1,'t':1760000100}
        [{'v':1},{'v':2,'t':-1}] | {'n':'temp','v':2,'t':1760000099}, {'n':'temp','v':1,'t':1760000100}
        """)
    void aPackResolves(String pack, String resolved) throws Refusal {
        assertThat(resolve(json(pack))).hasToString("[" + resolved.replace('\'', '"') + "]");
    }

    @ParameterizedTest
    @CsvSource({
        "f94d60, 21.5",
        "fa41ac0000, 21.5",
        "fb4035800000000000, 21.5",
        "c4822018d7, 21.5",
        "c48220c241d7, 21.5",
        "c48220c341d6, -21.5",
        "3bffffffffffffffff, -18446744073709551616",
        "c4823bffffffffffffffff01, 0"
    })
    void everyKindOfCborNumberIsRead(String number, double value) throws Refusal {
        assertThat(resolve(hex("81a102" + number)).get(0).value()).hasValue(value);
    }

    @Test
    void aRecordShowsItsOwnKindOfValueOnly() throws Refusal {
        List<SenmlRecord> records = resolve(json("[{'vs':'a','u':'m'},{'vb':true,'ut':2},{'vd':'AQ','s':3}]"));

        assertThat(records).allMatch(record -> record.value().isEmpty());
        assertThat(records.get(0).stringValue()).hasValue("a");
        assertThat(records.get(0).unit()).hasValue("m");
        assertThat(records.get(1).booleanValue()).hasValue(true);
        assertThat(records.get(1).updateTime()).hasValue(2);
        assertThat(records.get(2).dataValue().orElseThrow()).containsExactly(1);
        assertThat(records.get(2).sum()).hasValue(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "[]",
                "{'v':1}",
                "[1]",
                "[{}]",
                "[{'bn':'a'}]",
                "[{'n':'a'}]",
                "[{'v':1}]]",
                "[{'v':1,'v':1}]",
                "[{'v':'1'}]",
                "[{'v':null}]",
                "[{'v':1,'vb':true}]",
                "[{'v':1,'must_':1}]",
                "[{'v':1e999999999999}]",
                "[{'bv':1e308,'v':1e308}]",
                "[{'n':'a b','v':1}]",
                "[{'n':'-a','v':1}]",
                "[{'vs':'\\ud800'}]",
                "[{'vd':'AQ=='}]",
                "[{'bver':11,'v':1}]",
                "[{'bver':42,'v':1}]",
                "[{'bver':5.5,'v':1}]",
                "[{'v':1},{'bver':5,'v':1}]",
                "[{'v':1,'t':-1700000000}]"
            })
    void jsonThatIsNotSenmlIsABadPayload(String pack) {
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json(pack)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "81a102f97e00",
                "81a102f97c00",
                "81a102c4821bffffffffffffffff01",
                "81a102c5820101",
                "81a102c101",
                "81a202010201",
                "81a1020100",
                "81a10361ff",
                "81a2020161 5f01",
                "81a20201f401",
                "81c1a10201",
                "81a1613201"
            })
    void cborThatIsNotSenmlIsABadPayload(String pack) {
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(hex(pack)));
    }

    @Test
    void aPackHasAtMostAThousandRecords() throws Refusal {
        assertThat(resolve(hex("9903e8" + "a10201".repeat(1000)))).hasSize(1000);
        assertRefused(Reason.TOO_LARGE, () -> resolve(hex("9903e9" + "a10201".repeat(1001))));
        assertRefused(Reason.TOO_LARGE, () -> resolve(json("[{'v':1}" + ",{'v':1}".repeat(1000) + "]")));
    }

    @Test
    void aLongBaseNameCannotBlowAPackUp() {
        assertRefused(
                Reason.TOO_LARGE,
                () -> resolve(json("[{'bn':'" + "a".repeat(8000) + "'}" + ",{'v':1}".repeat(999) + "]")));
    }

    @Test
    void sixteenLevelsAreTheMost() throws Refusal {
        assertThat(resolve(json("[{'v':1,'x':" + "[".repeat(14) + "]".repeat(14) + "}]")))
                .hasSize(1);
        assertThat(resolve(hex("81a202016178" + "81".repeat(14) + "00"))).hasSize(1);
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(json("[{'v':1,'x':" + "[".repeat(15) + "]".repeat(15) + "}]")));
        assertRefused(Reason.BAD_PAYLOAD, () -> resolve(hex("81a202016178" + "81".repeat(15) + "00")));
    }
}
