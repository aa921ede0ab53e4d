package dev.roost.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Counter;
import dev.roost.verifier.Identity;
import org.junit.jupiter.api.Test;

class KnownDevicesTest {
    private static final Identity ONE = Identity.parse("11".repeat(16));
    private static final Counter FIVE = Counter.of(5, new byte[] {5, 5});
    private static final Counter SIX = Counter.of(6, new byte[] {6, 6});

    private final KnownDevices devices = new KnownDevices();

    private Device one() {
        return devices.find(ONE).orElseThrow();
    }

    @Test
    void aDeviceThatWasFoundDoesNotChangeWithLaterReadings() {
        devices.remember(Device.authorized(ONE, Counter.START));
        devices.raise(ONE, FIVE, 50);
        Device before = one();

        devices.raise(ONE, SIX, 60);

        assertThat(before.counter()).isEqualTo(Counter.of(5, new byte[] {5, 5}));
        assertThat(one().counter()).isEqualTo(SIX);
        assertThat(one().acceptedAt()).isEqualTo(60);
    }

    @Test
    void nothingLowersACounterOrReplacesItsFingerprint() {
        assertThat(devices.remember(Device.authorized(ONE, FIVE))).isTrue();
        devices.raise(ONE, SIX, 60);

        devices.raise(ONE, FIVE, 70);
        devices.raise(ONE, Counter.of(6, new byte[] {7, 7}), 70);
        assertThat(devices.remember(Device.authorized(ONE, FIVE).withStanding(Device.Revocation.OWN, Details.NONE)))
                .isFalse();

        assertThat(one().counter()).isEqualTo(SIX);
        assertThat(one().acceptedAt()).isEqualTo(60);
        assertThat(one().revoked()).isTrue();
    }

    @Test
    void aReadingWithoutANumberChangesOnlyTheTime() {
        devices.remember(Device.authorized(ONE, FIVE));

        devices.raise(ONE, Counter.START, 80);

        assertThat(one().counter()).isEqualTo(FIVE);
        assertThat(one().acceptedAt()).isEqualTo(80);
    }

    @Test
    void aReadingDoesNotBringBackADeletedDevice() {
        devices.remember(Device.authorized(ONE, FIVE));
        devices.remove(ONE);

        devices.raise(ONE, SIX, 60);

        assertThat(devices.all()).isEmpty();
    }
}
