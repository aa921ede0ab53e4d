package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.P256;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Curve;
import java.util.List;
import net.i2p.crypto.eddsa.math.GroupElement;
import net.i2p.crypto.eddsa.spec.EdDSANamedCurveTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceKeyTest {
    /** The eight points of small order on Ed25519, then their non-canonical spellings. */
    static List<String> smallOrderPoints() {
        String zeros = "00".repeat(30);
        String ones = "ff".repeat(30);
        return List.of(
                "01" + zeros + "00",
                "ec" + ones + "7f",
                "00" + zeros + "00",
                "00" + zeros + "80",
                "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
                "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85",
                "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
                "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa",
                "01" + zeros + "80",
                "ec" + ones + "ff",
                "ed" + ones + "7f",
                "ed" + ones + "ff",
                "ee" + ones + "7f",
                "ee" + ones + "ff");
    }

    @ParameterizedTest
    @MethodSource("smallOrderPoints")
    void anEd25519KeyOfSmallOrderIsMalformed(String point) {
        assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Set(-2, hex(point))));
    }

    @Test
    void anEd25519KeyOfMixedOrderOrOffTheCurveIsMalformed() {
        var edwards = EdDSANamedCurveTable.getByName("Ed25519").getCurve();
        byte[] mixed = new GroupElement(edwards, ED25519.secret().publicPoint().raw())
                .add(new GroupElement(edwards, hex(smallOrderPoints().get(4))).toCached())
                .toByteArray();

        assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Set(-2, mixed)));
        assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Set(-2, hex("02" + "00".repeat(31)))));
    }

    @ParameterizedTest
    @EnumSource(names = "ED25519", mode = EnumSource.Mode.EXCLUDE)
    void aPointOffItsCurveIsMalformed(Curve curve) {
        Device device = device(curve, 1);
        byte[] x = key(device).get(-2).GetByteString();

        assertRefused(Reason.MALFORMED, () -> parse(key(device).Set(-3, x)));
        assertRefused(Reason.MALFORMED, () -> parse(key(device).Set(-2, hex("ff".repeat(x.length)))));
        assertRefused(
                Reason.MALFORMED,
                () -> parse(key(device).Set(-2, new byte[x.length]).Set(-3, new byte[x.length])));
    }

    @ParameterizedTest
    @EnumSource(names = {"SECT163K1", "SECT233K1"})
    void thePointOfOrderTwoOnABinaryCurveIsMalformed(Curve curve) {
        CBORObject key = key(device(curve, 1));
        byte[] one = new byte[key.get(-2).GetByteString().length];
        one[one.length - 1] = 1;
        key.Set(-2, new byte[one.length]);

        assertRefused(Reason.MALFORMED, () -> parse(key.Set(-3, one)));
        assertRefused(Reason.MALFORMED, () -> parse(key.Set(-3, false)));
    }

    @ParameterizedTest
    @EnumSource(names = "ED25519", mode = EnumSource.Mode.EXCLUDE)
    void aCompressedPointHasTheIdentityOfItsFullForm(Curve curve) throws Refusal {
        Device device = device(curve, 1);

        assertThat(List.of(parse(key(device).Set(-3, true)), parse(key(device).Set(-3, false))))
                .containsOnlyOnce(device.topic().key());
    }

    @Test
    void optionalParametersDoNotChangeTheIdentity() throws Refusal {
        assertThat(parse(key(P256).Add(2, hex("01")).Add(3, -7)).encoded())
                .isEqualTo(P256.topic().key().encoded());
    }

    @Test
    void aKeyWithAPrivatePartOrOfTheWrongShapeIsMalformed() {
        assertThat(assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Add(-4, new byte[32]))))
                .contains("private");
        assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Set(1, 2)));
        assertRefused(Reason.MALFORMED, () -> parse(key(ED25519).Set(-2, new byte[31])));
        assertRefused(Reason.MALFORMED, () -> parse(key(P256).Set(-3, CBORObject.Null)));
        assertRefused(Reason.MALFORMED, () -> parse(key(P256).WithTag(101)));
        assertRefused(Reason.MALFORMED, () -> parse(CBORObject.NewMap()));
    }

    @Test
    void anotherCurveIsAnUnsupportedAlgorithm() {
        assertRefused(Reason.UNSUPPORTED_ALGORITHM, () -> parse(key(ED25519).Set(-1, 4)));
        assertRefused(Reason.UNSUPPORTED_ALGORITHM, () -> parse(key(P256).Set(-1, "secp112r1")));
    }

    @Test
    void otherInformationChangesTheIdentityAndHasALimit() throws Refusal {
        byte[] encoded = ED25519.topic().key().encoded();

        assertThat(DeviceKey.parse(encoded, new byte[4096]))
                .isNotEqualTo(ED25519.topic().key());
        assertRefused(Reason.MALFORMED, () -> DeviceKey.parse(encoded, new byte[4097]));
    }

    @Test
    void aLookupIsBelievedOnlyIfItHashesToTheTrustedIdentity() throws Refusal {
        DeviceKey key = ED25519.topic().key();
        String pk = Base64Url.encode(key.encoded());

        assertThat(DeviceKey.fromLookup(key.identity(), pk, null)).isEqualTo(key);
        assertRefused(Reason.NOT_AUTHORIZED, () -> DeviceKey.fromLookup(key.identity(), pk, "AA"));
        assertRefused(
                Reason.NOT_AUTHORIZED, () -> DeviceKey.fromLookup(P256.secret().identity(), pk, null));
        assertRefused(Reason.MALFORMED, () -> DeviceKey.fromLookup(key.identity(), pk + "==", null));
    }

    @Test
    void anIdentityIsReadAsPeopleTypeIt() {
        assertThat(Identity.parse(" A3AD-abaa d9:3b:5f:38\u00a07a17d8c006c09ad9\n"))
                .hasToString("a3adabaad93b5f387a17d8c006c09ad9");
        assertThatThrownBy(() -> Identity.parse("a3ad")).hasMessageEndingWith("32 hex digits, not 4");
        assertThatThrownBy(() -> Identity.parse("1.23457E+31")).hasMessageEndingWith("not '.'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/",
                "temp",
                "/temp/",
                "/a//b",
                "/..",
                "/a/b/c/d/e",
                "/a?b",
                "/a\n",
                "/123456789012345678901234567890123456789012345678"
            })
    void aTopicNeedsAPathThatADeviceCouldRegister(String path) {
        assertThatThrownBy(() -> Topic.of(ED25519.topic().key(), path)).isInstanceOf(IllegalArgumentException.class);
    }

    private static CBORObject key(Device device) {
        return CBORObject.DecodeFromBytes(device.topic().key().encoded());
    }

    private static DeviceKey parse(CBORObject key) throws Refusal {
        return DeviceKey.parse(key.EncodeToBytes(), new byte[0]);
    }
}
