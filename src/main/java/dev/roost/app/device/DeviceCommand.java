package dev.roost.app.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.app.cli.CommandFailure;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.Identity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost device}. */
@Command(
        name = "device",
        description = "Authorize, list and change a running gateway's devices.",
        subcommands = {ScanCommand.class, ImportCommand.class})
public final class DeviceCommand {
    /** The states by which a list can be filtered. */
    enum State {
        PENDING,
        AUTHORIZED,
        ACTIVE,
        SILENT,
        REVOKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    enum Signatures {
        REQUIRED,
        OPTIONAL
    }

    @Command(name = "add", description = "Authorize a device, also a pending or revoked one.")
    void add(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Mixin DetailsOptions details,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().send("POST", "/devices", details.toJson().put("identity", identity.toString())),
                DeviceText::state);
    }

    // The filter is not --state, because ROOST_STATE is a sensor's folder.
    @Command(name = "list", description = "List devices.")
    void list(
            @Parameters(
                            paramLabel = "STATE",
                            arity = "0..1",
                            description = "Only those that are pending, authorized, active, silent or revoked.")
                    @Nullable
                    State state,
            @Mixin AdminOptions options)
            throws InterruptedException {
        AtomicBoolean any = new AtomicBoolean();
        options.connect().list(Optional.ofNullable(state).map(State::toString), device -> {
            if (!any.getAndSet(true) && !options.json()) {
                options.println(DeviceText.HEADINGS);
            }
            options.print(device, DeviceText::row);
        });
        if (!any.get() && !options.json()) {
            options.println(state == null ? "There are no devices." : "No device is " + state + ".");
        }
    }

    @Command(name = "show", description = "Show a device, its topics and why it was last refused.")
    void show(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().show(identity), DeviceText::details);
    }

    @Command(name = "revoke", description = "Refuse a device's messages from now on. Its history stays.")
    void revoke(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().revoke(identity), DeviceText::state);
    }

    @Command(name = "set", description = "Rename or relocate a device.")
    void set(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Mixin DetailsOptions details,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().send("PATCH", "/devices/" + identity, details.toJson()), DeviceText::details);
    }

    @Command(name = "signatures", description = "Set whether a device must sign even inside a channel.")
    void signatures(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Parameters(paramLabel = "required|optional") Signatures signatures,
            @Mixin AdminOptions options)
            throws InterruptedException {
        JsonNode body =
                JsonNodeFactory.instance.objectNode().put("signaturesRequired", signatures == Signatures.REQUIRED);
        options.print(options.connect().send("PATCH", "/devices/" + identity, body), DeviceText::details);
    }

    @Command(
            name = "replace",
            description = "Give a device's name and location to a new identity, and revoke the old one.")
    void replace(
            @Parameters(paramLabel = "OLD") Identity old,
            @Parameters(paramLabel = "NEW") Identity successor,
            @Mixin AdminOptions options)
            throws InterruptedException {
        JsonNode body = JsonNodeFactory.instance.objectNode().put("identity", successor.toString());
        options.print(options.connect().send("POST", "/devices/" + old + "/replace", body), DeviceText::details);
    }

    @Command(name = "delete", description = "Delete a device with all its readings, for good. Its counter stays.")
    void delete(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().send("DELETE", "/devices/" + identity), DeviceText::state);
    }

    @Command(name = "dismiss", description = "Take a device off the pending list, until it tries again.")
    void dismiss(@Parameters(paramLabel = "IDENTITY") Identity identity, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(options.connect().send("DELETE", "/pending/" + identity), DeviceText::state);
    }

    @Command(
            name = "match",
            description = "Find the pending device with these last digits, for you to confirm with 'add'.")
    void match(@Parameters(paramLabel = "DIGITS") String digits, @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().get("/pending/match?digits=" + URLEncoder.encode(digits, UTF_8)), DeviceText::match);
    }

    @Command(name = "export", description = "Write the authorized and active devices to a CSV file.")
    void export(@Parameters(paramLabel = "FILE") Path file, @Mixin AdminOptions options) throws InterruptedException {
        // Whole before the file is touched, so that a failure leaves an earlier export as it was.
        ByteArrayOutputStream sheet = new ByteArrayOutputStream();
        options.connect().download("/devices/export", sheet);
        try {
            Files.write(file, sheet.toByteArray());
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + file + ": " + PrivateFiles.describe(e), e);
        }
    }

    @Command(name = "labels", description = "Write a page of QR labels to print, for these devices or for all.")
    void labels(
            @Parameters(paramLabel = "IDENTITY", arity = "0..*") @Nullable List<Identity> identities,
            @Option(
                            names = "--output",
                            paramLabel = "FILE",
                            description = "The HTML file (default: labels.html).",
                            defaultValue = "labels.html")
                    Path output,
            @Mixin AdminOptions options)
            throws InterruptedException {
        Labels.write(false, identities, output, options);
    }
}
