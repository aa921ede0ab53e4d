package dev.roost.app.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
    private static CsvTable read(byte[] file) throws CsvException {
        return CsvTable.read(file, cells -> cells.contains("identity"), "the column identity");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "identity,name\na,\"x, y; z\"\nb,Café\n",
                "\ufeffidentity;name\r\na;\"x, y; z\"\r\nb;Café",
                "identity\tname\ra\tx, y; z\rb\tCafe\u0301\r",
                "identity , name\n a\u00a0, \"x, y; z\" \n  \n,\nb,Café\n\n",
                "sep=;\nDevices, March, all floors\n\nidentity;name\na;\"x, y; z\"\nb;Café\n;\n",
                "Devices; March,\n,\n\"identity\",\"name\"\n\"a\",\"x, y; z\"\n\"b\",\"Café\"\n"
            })
    void aFileAsPeopleSaveItGivesTheSameTable(String file) throws CsvException {
        CsvTable table = read(file.getBytes(UTF_8));

        assertThat(table.header().cells()).containsExactly("identity", "name");
        assertThat(table.rows())
                .extracting(CsvRow::cells)
                .containsExactly(List.of("a", "x, y; z"), List.of("b", "Café"));
    }

    @Test
    void rowsAreNumberedAsASpreadsheetShowsThem() throws CsvException {
        CsvTable table = read("Title\n\nidentity,name\na,\"two\nlines\"\n\nb\n".getBytes(UTF_8));

        assertThat(table.header().number()).isEqualTo(3);
        assertThat(table.rows()).extracting(CsvRow::number).containsExactly(4, 6);
        assertThat(table.rows().get(1).cell(1)).isEmpty();
    }

    @Test
    void anEmptyCellBetweenTabsKeepsItsColumn() throws CsvException {
        assertThat(read("name\tplace\tidentity\n\t\ta\n".getBytes(UTF_8))
                        .rows()
                        .get(0)
                        .cells())
                .containsExactly("", "", "a");
    }

    @Test
    void anUnusableFileIsRefusedWithItsCause() {
        assertThatThrownBy(() -> read(new byte[0])).hasMessage("the file is empty");
        assertThatThrownBy(() -> read("a,b\n".getBytes(UTF_8)))
                .hasMessage("there is no header row with the column identity");
        assertThatThrownBy(() -> read("identity\nCafé\n".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> read("identity,name\na,b\nc,\"d\ne,f\n".getBytes(UTF_8)))
                .hasMessageStartingWith("row 3: a quoted cell");
    }
}
