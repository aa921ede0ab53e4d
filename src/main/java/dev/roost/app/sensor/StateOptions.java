package dev.roost.app.sensor;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.SigningKey;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that say which sensor this is. */
final class StateOptions {
    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "The folder with the sensor's key and counter (default: ./roost-sensor).")
    private Path folder = Path.of("roost-sensor");

    @Option(
            names = "--curve",
            paramLabel = "NAME",
            converter = CurveConverter.class,
            description =
                    "The curve of a new sensor's key: Ed25519 (default), P-256, P-384, P-521, secp256k1, or the weak secp160r1, secp192r1, secp224r1, sect163k1, sect233k1.")
    private @Nullable Curve curve;

    SensorState open(EnvelopeKind envelope) {
        Curve wanted = SensorState.existingKey(folder)
                .map(this::requireCurve)
                .map(SigningKey::curve)
                .orElse(curve == null ? Curve.ED25519 : curve);
        Signer.requireFit(wanted, envelope);
        return SensorState.open(folder, wanted);
    }

    SigningKey key() {
        return SensorState.existingKey(folder).map(this::requireCurve).orElseGet(() -> {
            try (SensorState state = open(EnvelopeKind.COSE)) {
                return state.key();
            }
        });
    }

    private SigningKey requireCurve(SigningKey key) {
        if (curve != null && curve != key.curve()) {
            throw new CommandFailure("the sensor in " + folder + " has a key on " + key.curve() + "; for one on "
                    + curve + ", give another --state folder");
        }
        return key;
    }

    static final class CurveConverter implements ITypeConverter<Curve> {
        @Override
        public Curve convert(String text) {
            return Curve.named(text.strip().replaceFirst("^[pP](?=\\d)", "P-"))
                    .orElseThrow(() -> new CommandLine.TypeConversionException(
                            Quote.of(text) + " is not one of " + Arrays.toString(Curve.values())));
        }
    }
}
