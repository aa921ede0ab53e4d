package dev.roost.app.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.roost.app.client.MockGateway;
import dev.roost.app.client.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvDryRunTest {
    private static final String CLEAN = """
            [{"n":"door","t":1740823200,"vb":true},{"n":"temp","t":1740823200,"v":1021.5}]
            [{"n":"door","t":1741964520,"vb":false},{"n":"temp","t":1741964520,"v":-3}]
            """;

    @TempDir
    Path folder;

    /** In these files, | stands for a line end. */
    private Run dryRun(String file, String options) throws IOException {
        Path path = Files.writeString(folder.resolve("in.csv"), file.replace('|', '\n'));
        List<Object> arguments =
                new ArrayList<>(List.of("sensor", "send-csv", path, "--dry-run", "--state", folder.resolve("state")));
        Splitter.on(' ').omitEmptyStrings().split(Strings.nullToEmpty(options)).forEach(arguments::add);
        return Run.roost(arguments.toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "time,temp,door|2025-03-01 10:00:00,1021.5,true|2025-03-14 15:02:00,-3,false",
                "DOOR;Temp;Zeit|TRUE;1.021,5;01.03.2025 10:00|False;\u22123;14.03.2025 15:02",
                "Export||time\ttemp\tdoor|3/1/2025 10:00 AM\t1,021.5\ttrue||3/14/2025 3:02 PM\t-3.0\tfalse",
                "Date,Time,temp,door,|1 Mar 2025,10:00,1.0215E3,true,|\"March 14, 2025\",15:02,-3,false,",
                "timestamp,temp,door|1740823200,1021.5,true|1741964520000,-3,false",
                "time,temp,door|2025-03-01T11:00:00+01:00,1021.5,true|2025/03/14 15:02Z,-3,false|2025-03-15,NA,",
                "\"date\",\"temp\",\"door\"|\"7\",2025-03-01 10:00:00,1021.5,true|\"8\",2025-03-14 15:02:00,-3,false",
                ",date,temp,door|0,2025-03-01 10:00:00,1021.5,true|1,2025-03-14 15:02:00,-3,false"
            })
    void otherSpellingsGiveTheSameReadings(String file) throws IOException {
        assertThat(dryRun(file, "--time-zone UTC").exits(0).out()).isEqualToNormalizingNewlines(CLEAN);
        assertThat(folder.resolve("state")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            time,t|2025-03-01 10:00,1     => --time-zone europe/brussels               => "t":1740819600,
            time,t|01/03/2025 10:00Z,1    => --date-order day-first                    => "t":1740823200,
            time,t|03/01/2025 10:00Z,1    => --date-order month-first                  => "t":1740823200,
            time,t|2025-03-01 10:00:00.125Z,0 =>                                       => "t":1740823200.125,"v":0}
            a;b|1.234;2                   => --decimal-mark comma                      => "v":1234}
            a,b|1.234,2                   =>                                           => "v":1.234}
            temp|21,5|22,5                =>                                           => [{"n":"temp","v":21.5}]
            room,Température (°C)|007,2   => --text-column ROOM --unit temperature-c=Cel => [{"n":"room","vs":"007"},{"n":"temperature-c","u":"Cel","v":2}]
            a,b|1,2|3,4|5,6               => --skip-column B --from-row 3 --rows-per-message 2 => [{"n":"a","v":3},{"n":"a","v":5}]
            door|open||shut               =>                                           => [{"n":"door","vs":"open"}]
            """)
    void optionsSettleWhatTheFileLeavesOpen(String file, String options, String expected) throws IOException {
        assertThat(dryRun(file, options).exits(0).out()).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            time,t|2025-03-01 10:00,1     =>                             => row 2: '2025-03-01 10:00' has no time zone
            time,t|2025-10-26 02:30,1     => --time-zone Europe/Brussels => came twice in Europe/Brussels
            time,t|2025-03-30 02:30,1     => --time-zone Europe/Brussels => never came in Europe/Brussels
            time,t|01/02/2025,1           => --time-zone UTC             => give --date-order
            time,t|2025-02-30,1           => --time-zone UTC             => is not a date and time that exists
            time,t|45717.41,1             =>                             => format a spreadsheet's column as dates
            time,t|1970-01-02 00:00Z,1    =>                             => before July 1978
            time,t|1740823200,1|Total,1   =>                             => row 3: 'Total' is not a time
            time,t|1740823200,1|,1        =>                             => row 3: it has values but no time
            time,t|1740823200,1|```       =>                             => row 3: '```' is not a time
            a,b|1,21.5 °C|2,22 °C         =>                             => in the column b is not a number
            a,b|1,(3)|2,4-                =>                             => row 2: '(3)' in the column b
            a;b|1.234;2                   =>                             => give --decimal-mark
            a;b|1,5;2.5                   =>                             => row 2: '2.5' in the column b is not a number
            a,b|1,2||3,#DIV/0!            =>                             => row 4: '#DIV/0!' in the column b
            a,b|1,2|3,1e999               =>                             => row 3: '1e999'
            a,b|1,2|3,9007199254740993    =>                             => --text-column b
            a,b|21,5,40|22,5,41           =>                             => row 2: '40' stands in column 3
            a,A|1,2                       =>                             => two columns are called 'a'
            1,2|3,4                       =>                             => there is no header row
            a,b                           =>                             => no rows below the header
            a,b|1,2                       => --unit c=Cel                => not one of a, b
            time,t|1740823200,1           => --envelope jss              => JSS carries neither times nor units
            """)
    void doubtAndDamageAreRefusedWithRowAndCause(String file, String options, String expected) throws IOException {
        Run run = dryRun(file, options).exits(1);

        assertThat(run.err()).contains(expected).hasLineCount(1);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void aFaultInTheLastRowKeepsEveryRowFromBeingSent() throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "n,note\n1,short\n2," + "x".repeat(17_000));
        try (MockGateway gateway = new MockGateway(request -> null)) {
            Run run = Run.roost(
                            "sensor",
                            "send-csv",
                            file,
                            "--state",
                            folder.resolve("state"),
                            "--gateway",
                            gateway.address())
                    .exits(1);

            assertThat(run.err()).contains("row 3: a message holds at most 16 KiB");
            assertThat(gateway.requests("")).isEmpty();
        }
    }
}
