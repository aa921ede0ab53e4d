package dev.roost.app.device;

import dev.roost.verifier.Identity;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost device}. */
@Command(name = "device", description = "Authorize, list, show and revoke a running gateway's devices.")
public final class DeviceCommand {
    /** The states by which a list can be filtered. */
    enum State {
        PENDING,
        AUTHORIZED,
        ACTIVE,
        REVOKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Command(name = "add", description = "Authorize a device, also a pending or revoked one.")
    void add(
            @Parameters(paramLabel = "IDENTITY") Identity identity,
            @Option(names = "--name", paramLabel = "TEXT", description = "What people call it.") @Nullable String name,
            @Option(names = "--location", paramLabel = "TEXT", description = "Where it is.") @Nullable String location,
            @Mixin AdminOptions options)
            throws InterruptedException {
        options.print(
                options.connect().add(identity, Optional.ofNullable(name), Optional.ofNullable(location)),
                DeviceText::state);
    }

    // The filter is not --state, because ROOST_STATE is a sensor's folder.
    @Command(name = "list", description = "List devices.")
    void list(
            @Parameters(
                            paramLabel = "STATE",
                            arity = "0..1",
                            description = "Only those that are pending, authorized, active or revoked.")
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
}
