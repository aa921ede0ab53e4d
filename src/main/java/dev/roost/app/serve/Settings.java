package dev.roost.app.serve;

import com.google.common.net.HostAndPort;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.radio.RadioOptions;
import dev.roost.coap.CoapSettings;
import dev.roost.registry.Enrollment;
import dev.roost.registry.Rights;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Quote;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags of {@code roost serve}. */
public final class Settings {
    /** Who may register. */
    enum EnrollmentMode {
        ALLOWLIST,
        OPEN
    }

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The folder for the database, the keys and the token (./roost-data).")
    Path data = Path.of("roost-data");

    @Option(
            names = "--database",
            paramLabel = "JDBC-URL",
            description =
                    "Share a PostgreSQL database with other gateways; its password is ROOST_DATABASE_PASSWORD (SQLite in DIR).")
    @Nullable
    String database;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address of every listener (CoAP on all addresses, HTTP on loopback).")
    @Nullable
    InetAddress bind;

    @Option(
            names = "--coap-port",
            paramLabel = "PORT",
            converter = Numbers.Port.class,
            description = "The UDP port for CoAP; 0 takes a free one (5683).")
    int coapPort = 5683;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            converter = Numbers.Port.class,
            description = "The TCP port for HTTP; 0 takes a free one (8080).")
    int httpPort = 8080;

    @Option(
            names = "--public-address",
            paramLabel = "HOST[:PORT]",
            converter = PublicOrigin.class,
            description =
                    "The CoAP address to show in lookups, for a gateway behind NAT (the one that the lookup reached).")
    @Nullable
    String publicOrigin;

    @Option(names = "--multicast", description = "Answer discovery requests sent to the CoAP multicast groups.")
    boolean multicast;

    @Option(
            names = "--exempt-networks",
            paramLabel = "NETWORK,...|none",
            converter = Networks.Converter.class,
            description = "Clients here get large answers without first showing that they receive (127.0.0.0/8,::1).")
    Networks exemptNetworks = Networks.parse("127.0.0.0/8,::1");

    @Option(
            names = "--enrollment",
            paramLabel = "allowlist|open",
            description = "Admit only authorized devices, or any that proves its key (allowlist).")
    EnrollmentMode enrollment = EnrollmentMode.ALLOWLIST;

    @Option(
            names = "--window",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "How far a reading's number may be above the last accepted one (1024).")
    int window = 1024;

    @Option(
            names = "--max-age",
            paramLabel = "DURATION",
            description = "Refuse readings that are older than this, such as 5m, or undated (off).")
    @Nullable
    Duration maxAge;

    @Option(names = "--challenge", description = "Make every registration prove that it is no recording.")
    boolean challenge;

    @Option(
            names = "--allow-unsigned",
            description = "Let anyone register plain links and create topics, apart from the verified data.")
    boolean allowUnsigned;

    @Option(names = "--allow-weak-curves", description = "Accept keys on the small curves of old hardware.")
    boolean allowWeakCurves;

    @Option(
            names = "--max-devices",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "Past this many devices, open enrollment lists newcomers as pending (1000000).")
    int maxDevices = 1_000_000;

    @Option(
            names = "--max-observers",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "The most observations at once (50000).")
    int maxObservers = 50_000;

    @Option(
            names = "--max-unsigned-registrations",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "The most registrations by unsigned clients (200000).")
    int maxUnsignedRegistrations = 200_000;

    @Option(
            names = "--max-unsigned-registration-size",
            paramLabel = "BYTES",
            converter = Numbers.Size.class,
            description = "The largest of them (65536).")
    int maxUnsignedRegistrationSize = 65_536;

    @Option(
            names = "--max-unsigned-topics",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "The most topics of unsigned clients (10000).")
    int maxUnsignedTopics = 10_000;

    @Option(
            names = "--max-unsigned-topic-size",
            paramLabel = "BYTES",
            converter = Numbers.Size.class,
            description = "The largest data or configuration of such a topic (16384).")
    int maxUnsignedTopicSize = 16_384;

    @Option(
            names = "--max-unsigned-rate",
            paramLabel = "N",
            converter = Numbers.Positive.class,
            description = "Publications a second to one such topic, before 4.29 (100).")
    int maxUnsignedRate = 100;

    @CommandLine.Mixin
    DataSettings dataSettings = new DataSettings();

    @CommandLine.Mixin
    ChannelSettings channelSettings = new ChannelSettings();

    @CommandLine.Mixin
    TokenSettings tokenSettings = new TokenSettings();

    @CommandLine.Mixin
    RadioOptions radioOptions = new RadioOptions();

    /** For the secrets, which have no flags. */
    Function<String, Optional<String>> environment = name -> Optional.empty();

    Optional<String> adminToken = Optional.empty();
    Clock clock = Clock.systemUTC();
    Duration ackTimeout = Duration.ofSeconds(2);

    Settings() {}

    /** Reads flags as {@code roost serve} does, but nothing from the environment. */
    public static Settings of(String... flags) {
        Settings settings = new Settings();
        Commands.configure(new CommandLine(settings), Map.of()).parseArgs(flags);
        return settings;
    }

    /** Uses this token in place of the one in the data folder. */
    public Settings withAdminToken(String token) {
        adminToken = Optional.of(token);
        return this;
    }

    public Settings withEnvironment(Function<String, Optional<String>> variables) {
        environment = variables;
        return this;
    }

    public Settings withClock(Clock other) {
        clock = other;
        return this;
    }

    /** Changes RFC 7252's ACK_TIMEOUT, after which a confirmable notification is sent again. */
    public Settings withAckTimeout(Duration timeout) {
        ackTimeout = timeout;
        return this;
    }

    Verifier verifier() {
        Verifier verifier = Verifier.create().withWindow(window).withClock(clock);
        if (maxAge != null) {
            if (maxAge.isZero()) {
                throw new CommandFailure("--max-age must be above zero; leave it out to accept readings of any age");
            }
            verifier = verifier.withMaxAge(maxAge);
        }
        return allowWeakCurves ? verifier.allowingWeakCurves() : verifier;
    }

    Enrollment enrollment() {
        return enrollment == EnrollmentMode.OPEN ? new Enrollment(maxDevices) : Enrollment.ALLOWLIST;
    }

    Rights.Policy rights() {
        return new Rights.Policy(allowUnsigned, channelSettings.closeReading, channelSettings.requireSignatures);
    }

    CoapSettings coap(int securePort) {
        return new CoapSettings(
                Optional.ofNullable(bind),
                coapPort,
                securePort,
                Optional.ofNullable(publicOrigin),
                multicast,
                maxObservers,
                exemptNetworks.list(),
                ackTimeout);
    }

    InetSocketAddress http() {
        return new InetSocketAddress(bind == null ? InetAddress.getLoopbackAddress() : bind, httpPort);
    }

    /** Reads a host with an optional port, or a whole {@code coap} URI, as the start of a URI. */
    static final class PublicOrigin implements CommandLine.ITypeConverter<String> {
        @Override
        public String convert(String text) {
            try {
                HostAndPort address =
                        HostAndPort.fromString(text.replaceFirst("^coap://", "").replaceFirst("/$", ""));
                return new URI("coap", null, address.getHost(), address.getPortOrDefault(-1), null, null, null)
                        .parseServerAuthority()
                        .toASCIIString();
            } catch (URISyntaxException | IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(Quote.of(text) + " is not a host with an optional port");
            }
        }
    }
}
