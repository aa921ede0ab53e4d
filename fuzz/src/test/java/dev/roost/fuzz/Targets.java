package dev.roost.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.common.base.Suppliers;
import dev.roost.app.cost.FigureParsers;
import dev.roost.app.operations.BackupParsers;
import dev.roost.app.radio.RadioFlagParsers;
import dev.roost.app.rest.RestParsers;
import dev.roost.app.sensor.SensorParsers;
import dev.roost.app.serve.SettingParsers;
import dev.roost.app.verify.SavedParsers;
import dev.roost.broker.plain.TopicParsers;
import dev.roost.channel.coap.LayerParsers;
import dev.roost.channel.edhoc.EdhocParsers;
import dev.roost.channel.oscore.OscoreParsers;
import dev.roost.coap.BlockParsers;
import dev.roost.directory.plain.PlainParsers;
import dev.roost.directory.signed.SignedParsers;
import dev.roost.radio.handshake.FlightParsers;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The fuzz targets. A new parser is one more line in the nearest list of parsers. */
class Targets {
    // Made when first used, so that a run instruments only its own target's classes.
    private static final Supplier<Target> MESSAGES = Suppliers.memoize(() -> Target.of(MessageParsers.all()));
    private static final Supplier<Target> DIRECTORY =
            Suppliers.memoize(() -> Target.of(DirectoryParsers.all(), PlainParsers.all(), SignedParsers.all()));
    private static final Supplier<Target> TOPICS = Suppliers.memoize(() -> Target.of(TopicParsers.all()));
    private static final Supplier<Target> INPUTS = Suppliers.memoize(() -> Target.of(
            BlockParsers.all(), RestParsers.all(), SettingParsers.all(), RadioFlagParsers.all(), FigureParsers.all()));
    private static final Supplier<Target> CHANNEL = Suppliers.memoize(
            () -> Target.of(EdhocParsers.all(), OscoreParsers.all(), LayerParsers.all(), KeyParsers.all()));
    private static final Supplier<Target> RADIO =
            Suppliers.memoize(() -> Target.of(FrameParsers.all(), FlightParsers.all()));
    private static final Supplier<Target> FILES = Suppliers.memoize(
            () -> Target.of(SheetParsers.all(), SensorParsers.all(), SavedParsers.all(), BackupParsers.all()));
    static final Supplier<Target> ALL =
            Suppliers.memoize(() -> new Target(Stream.of(MESSAGES, DIRECTORY, TOPICS, INPUTS, CHANNEL, RADIO, FILES)
                    .flatMap(target -> target.get().parsers().stream())
                    .toList()));

    @MethodSource("messagesSeeds")
    @FuzzTest
    void messages(byte[] input) {
        MESSAGES.get().feed(input);
    }

    static Stream<byte[]> messagesSeeds() {
        return MESSAGES.get().seeds();
    }

    @MethodSource("directorySeeds")
    @FuzzTest
    void directory(byte[] input) {
        DIRECTORY.get().feed(input);
    }

    static Stream<byte[]> directorySeeds() {
        return DIRECTORY.get().seeds();
    }

    @MethodSource("topicsSeeds")
    @FuzzTest
    void topics(byte[] input) {
        TOPICS.get().feed(input);
    }

    static Stream<byte[]> topicsSeeds() {
        return TOPICS.get().seeds();
    }

    @MethodSource("inputsSeeds")
    @FuzzTest
    void inputs(byte[] input) {
        INPUTS.get().feed(input);
    }

    static Stream<byte[]> inputsSeeds() {
        return INPUTS.get().seeds();
    }

    @MethodSource("channelSeeds")
    @FuzzTest
    void channel(byte[] input) {
        CHANNEL.get().feed(input);
    }

    static Stream<byte[]> channelSeeds() {
        return CHANNEL.get().seeds();
    }

    @MethodSource("radioSeeds")
    @FuzzTest
    void radio(byte[] input) {
        RADIO.get().feed(input);
    }

    static Stream<byte[]> radioSeeds() {
        return RADIO.get().seeds();
    }

    @MethodSource("filesSeeds")
    @FuzzTest
    void files(byte[] input) {
        FILES.get().feed(input);
    }

    static Stream<byte[]> filesSeeds() {
        return FILES.get().seeds();
    }

    /** For the short run, which cannot afford to start Java for each target. */
    @MethodSource("allSeeds")
    @FuzzTest
    void all(byte[] input) {
        ALL.get().feed(input);
    }

    static Stream<byte[]> allSeeds() {
        return ALL.get().seeds();
    }
}
