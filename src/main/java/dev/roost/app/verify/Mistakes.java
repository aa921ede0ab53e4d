package dev.roost.app.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CarriedNumber;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Sign1;
import dev.roost.verifier.internal.SignatureCheck;
import dev.roost.verifier.internal.TopicPaths;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.bouncycastle.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Looks for the firmware mistake under which a refused signature would hold. */
final class Mistakes {
    /** With a one-byte Partial IV, this reaches past the first 262,000 numbers. */
    private static final int HIGHER_NUMBERS = 1024;

    private final Envelope envelope;
    private final PublicPoint key;
    private final Binding right;
    private final @Nullable String shortPath;
    private final List<Guess> guesses = new ArrayList<>();

    private record Guess(String hint, byte[] signed, byte[] signature) {}

    Mistakes(Envelope envelope, PublicPoint key, Binding right, @Nullable String shortPath) {
        this.envelope = envelope;
        this.key = key;
        this.right = right;
        this.shortPath = shortPath;
    }

    Optional<String> find() {
        byte[] signed = signedFor(right.target(), right.sequence());
        guessSigning(signed);
        if (envelope instanceof CoseEnvelope cose) {
            guessStructure(cose.sign1());
            guessTarget();
            guessNumber();
        } else if (envelope instanceof JssEnvelope) {
            guess("the closing } was left out of the signed bytes", Arrays.copyOf(signed, signed.length - 1));
        }
        SignatureCheck check = SignatureCheck.fastestFor(key.curve());
        return guesses.stream()
                .filter(guess -> check.verifies(key, guess.signed(), guess.signature()))
                .map(Guess::hint)
                .findFirst();
    }

    private void guessSigning(byte[] signed) {
        guess("only the payload was signed", envelope.payload());
        guess(
                "the expected bytes were hashed with SHA-256 once too often; pass them to the signing function as they are",
                Hashing.sha256().hashBytes(signed).asBytes());
        byte[] signature = envelope.signature();
        byte[] r = Arrays.copyOf(signature, signature.length / 2);
        byte[] s = Arrays.copyOfRange(signature, r.length, signature.length);
        guesses.add(new Guess("the signature's halves are swapped", signed, Arrays.concatenate(s, r)));
        guesses.add(new Guess(
                "each half of the signature has its bytes in the wrong order",
                signed,
                Arrays.concatenate(Arrays.reverse(r), Arrays.reverse(s))));
    }

    private void guessStructure(Sign1 sign1) {
        byte[] aad = right.externalData();
        guess("it was signed with no external AAD", sign1.signingInput(new byte[0]));
        guess(
                "the external AAD was signed as an array; wrap it in a byte string",
                replace(sign1.signingInput(aad), 2, CBORObject.DecodeFromBytes(aad)));
        guess(
                "the context was \"Signature\" in place of \"Signature1\"",
                replace(sign1.signingInput(aad), 0, "Signature"));
        guess(
                "the identity was signed as text in place of 16 bytes",
                sign1.signingInput(replace(aad, 1, right.identity().toString())));
        guess(
                "the identity was hashed without pk-other",
                sign1.signingInput(replace(aad, 1, key.identity(new byte[0]).toBytes())));
        guess(
                "the target was signed as bytes in place of text",
                sign1.signingInput(replace(aad, 2, right.target().getBytes(UTF_8))));

        byte[] beforeNumber = Arrays.copyOf(
                aad, aad.length - CBORObject.FromObject(right.sequence()).EncodeToBytes().length);
        for (int log = 0; log < 4; log++) {
            byte[] number =
                    Arrays.copyOfRange(Longs.toByteArray(right.sequence()), Long.BYTES - (1 << log), Long.BYTES);
            if (new BigInteger(1, number).longValue() == right.sequence()) {
                guess(
                        "the number in the AAD was not in CBOR's shortest form",
                        sign1.signingInput(Arrays.concatenate(beforeNumber, new byte[] {(byte) (0x18 + log)}, number)));
            }
            guess("the number was signed as bytes in place of an integer", sign1.signingInput(replace(aad, 3, number)));
        }
    }

    private void guessTarget() {
        String target = right.target();
        if (shortPath != null) {
            guessTarget("the short path was signed in place of the long one", shortPath);
        }
        guessTarget("the target was signed without its leading /", target.substring(1));
        guessTarget("the target was signed with the NUL that ends a C string", target + "\0");
        if (target.contains("?")) {
            guessTarget("the target was signed without its query", target.substring(0, target.indexOf('?')));
        }
        if (target.startsWith(TopicPaths.PREFIX)) {
            String path =
                    target.substring(TopicPaths.target(right.identity(), "").length());
            guessTarget("only " + path + " was signed in place of the long path", path);
            guessTarget(
                    "the identity in the target was in upper case",
                    TopicPaths.PREFIX + right.identity().toString().toUpperCase(Locale.ROOT) + path);
        }
    }

    private void guessTarget(String hint, String target) {
        guess(hint, signedFor(target, right.sequence()));
    }

    private void guessNumber() {
        CarriedNumber carried = envelope.number();
        int bits = Byte.SIZE * carried.width();
        guessNumber(
                "the shortened number was signed in place of the full one, or the sensor counts from the start again",
                carried.bits());
        guessNumber("the counter moved between signing and writing the Partial IV", right.sequence() - 1);
        guessNumber("the counter moved between writing the Partial IV and signing", right.sequence() + 1);
        guessNumber("the Partial IV is little-endian", Long.reverseBytes(carried.bits()) >>> (Long.SIZE - bits));
        for (long high = 1; carried.width() <= Integer.BYTES && high <= HIGHER_NUMBERS; high++) {
            guessNumber(
                    "the Partial IV is the end of another number; check --sequence or --last",
                    carried.bits() + (high << bits));
        }
    }

    private void guessNumber(String hint, long sequence) {
        guess("it holds for the number " + sequence + ": " + hint, signedFor(right.target(), sequence));
    }

    private byte[] signedFor(String target, long sequence) {
        return envelope.signingInput(right.identity(), target, sequence);
    }

    private void guess(String hint, byte[] signed) {
        guesses.add(new Guess(hint, signed, envelope.signature()));
    }

    private static byte[] replace(byte[] array, int index, Object item) {
        CBORObject items = CBORObject.DecodeFromBytes(array);
        items.set(index, CBORObject.FromObject(item));
        return items.EncodeToBytes();
    }
}
