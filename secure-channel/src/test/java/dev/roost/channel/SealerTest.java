package dev.roost.channel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SealerTest {
    @Test
    void aSecretOpensOnlyUnchangedAndWithItsKeyAndLabel() {
        Sealer sealer = Sealer.derivedFrom(new byte[] {1});
        byte[] secret = Samples.hex("00112233445566778899aabbccddeeff");
        byte[] label = {7};
        byte[] sealed = sealer.seal(secret, label);

        assertThat(Sealer.derivedFrom(new byte[] {1}).unseal(sealed, label).orElseThrow())
                .isEqualTo(secret);
        assertThat(sealer.seal(secret, label)).isNotEqualTo(sealed);
        assertThat(Sealer.derivedFrom(new byte[] {2}).unseal(sealed, label)).isEmpty();
        assertThat(sealer.unseal(sealed, new byte[] {8})).isEmpty();
        for (int i = 0; i < sealed.length; i++) {
            byte[] changed = sealed.clone();
            changed[i] ^= 1;
            assertThat(sealer.unseal(changed, label)).isEmpty();
            assertThat(sealer.unseal(Arrays.copyOf(sealed, i), label)).isEmpty();
        }
    }
}
