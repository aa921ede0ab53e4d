package dev.roost.coap;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProbeTest {
    private final Probe probe = new Probe();

    private Probe.Step answerRightly() {
        return probe.reset(Datagrams.messageId(probe.ping()));
    }

    @Test
    void twoRightAnswersInARowAreProof() {
        assertThat(answerRightly()).isEqualTo(Probe.Step.PING_AGAIN);
        assertThat(answerRightly()).isEqualTo(Probe.Step.PROVEN);
    }

    @Test
    void aWrongGuessUndoesARightOne() {
        answerRightly();
        probe.reset(Datagrams.messageId(probe.ping()) ^ 1);

        assertThat(answerRightly()).isEqualTo(Probe.Step.PING_AGAIN);
    }
}
