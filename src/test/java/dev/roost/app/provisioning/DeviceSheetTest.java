package dev.roost.app.provisioning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.app.csv.CsvException;
import dev.roost.app.csv.CsvTable;
import dev.roost.registry.Details;
import dev.roost.registry.Device;
import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceSheetTest {
    private static final String A = "d83e4e5aa1cb5126b9cff0b3c00d1f3a";
    private static final String B = "0123456789abcdef0123456789abcdef";

    private static DeviceSheet.Contents read(String file) throws CsvException {
        return DeviceSheet.read(file.replace("<A>", A)
                .replace("<B>", B)
                .replace("<UPPER>", A.toUpperCase(Locale.ROOT))
                .getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "identity,name,location\n<A>,\"Pump; east\",Küche\n<B>,,\n",
                "\ufeffName;Identity;Location\r\n\"Pump; east\";<UPPER>;Küche\r\n;;\r\n;<B>;\r\n",
                "LOCATION\tIDENTITY\tname\nKüche\t<A>\tPump; east\n\t<B>\t",
                "Site survey, December\n\nidentity,name,location\n\n<A>, Pump; east ,Ku\u0308che\n,,\n'<B>\n",
                "sep=;\nidentity;name;location;\n<A>;\"Pump; east\";Küche;\n<B>;;;\n<A>;\"Pump; east\";Küche;\n"
            })
    void aFileAsSpreadsheetsSaveItGivesTheSameDevices(String file) throws CsvException {
        assertThat(read(file).devices())
                .containsExactly(
                        Map.entry(Identity.parse(A), new Details("Pump; east", "Küche")),
                        Map.entry(Identity.parse(B), Details.NONE));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '\'',
            value = {
                "identity/<A>/1.23457E+31|row 3: a spreadsheet has turned",
                "identity;name/1,23457E+31;x|row 2: a spreadsheet has turned",
                "identity/<A>//not-hex|row 4: ",
                "identity,name/,Pump|row 2: it has no identity",
                "identity,name/<A>,a/<A>,b|also in row 2",
                "identity,name/<A>,Pump, east|row 2: it has more cells",
                "identity,name,NAME/<A>,a,b|stands twice",
                "<A>,Pump/<B>,Fan|no header row",
                "<A>/identity/<B>|row 1: a device stands above",
                "identity,name/<A>,\"a/b\"|row 2: the name has a line break"
            })
    void aBadFileIsRefusedWithItsRowAndCause(String file, String message) {
        assertThatThrownBy(() -> read(file.replace('/', '\n')))
                .isInstanceOf(CsvException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMisspeltHeadingIsReported() throws CsvException {
        assertThat(read("identity,nmae,state\n<A>,Pump,active").ignoredColumns())
                .containsExactly("nmae");
    }

    @Property(seed = "8387", tries = 500)
    void anExportComesBackUnchangedAndNoCellIsAFormula(@ForAll("text") String name, @ForAll("text") String location)
            throws CsvException {
        Details details = Details.NONE.changedBy(new Details(name, location));
        Identity identity = Identity.parse(A);
        byte[] sheet = DeviceSheet.write(
                List.of(new Device(identity, Device.Revocation.NONE, details, null, null, 0, Counter.START, 0, false)));

        assertThat(DeviceSheet.read(sheet).devices()).containsExactly(Map.entry(identity, details));
        assertThat(CsvTable.read(sheet, cells -> cells.contains("identity"), "")
                        .rows()
                        .get(0)
                        .cells())
                .noneMatch(cell -> cell.matches("[=+\\-@].*"));
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.strings()
                .withChars("=+-@'\",; \\#aü1\u00a0\u0308\ufeff")
                .ofMaxLength(6);
    }
}
