package dev.roost.app.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HexDumpTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "d28443a10127",
                "D2 84 43\r\n\r\nA1 01 27\r\n",
                "d2:84:43:a1:01:27",
                "D2-84-43-A1-01-27",
                "d2 84 43 a1 1 27",
                "0xd28443a10127",
                "h'd28443a10127'",
                "\"\\xd2\\x84\\x43\\xa1\\x01\\x27\"",
                "uint8_t envelope[6] = {\n  0xd2, 0x84, 0x43,\n  0xA1, 0x01, 0x27,\n};",
                "Sending 6 bytes\nd28443a10127",
                "envelope: d28443a10127",
                "I (1234) cose: d2 84 43\nI (1235) cose: a1 01 27",
                "[00:00:01.250,000] <inf> app: envelope\n      d2 84 43 a1  01 27 |..C.: '",
                "00000000: d284 43a1 0127                           ..C: ab",
                "00000000  d2 84 43 a1 01 27                                 |..C..'|\n00000006"
            })
    void everyUsualSpellingGivesTheSameBytes(String text) {
        assertThat(HexDump.parse(text)).asHexString().isEqualTo("D28443A10127");
    }

    @ParameterizedTest
    @CsvSource({
        "d2 84 43 a1 O1, line 1 has 'O1'",
        "d28443a1012, line 1 has 'd28443a1012'",
        "d2 84/reboot, line 2 has 'reboot'",
        "hello, neither an envelope nor hex"
    })
    void anythingElseIsNamed(String text, String cause) {
        assertThatThrownBy(() -> HexDump.parse(text.replace('/', '\n'))).hasMessageContaining(cause);
    }
}
