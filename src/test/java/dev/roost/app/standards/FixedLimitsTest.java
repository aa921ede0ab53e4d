package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.beginSimple;
import static dev.roost.app.standards.Plain.found;
import static dev.roost.app.standards.Plain.registered;
import static dev.roost.app.standards.Plain.withEcho;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.EmptyMessage;
import org.eclipse.californium.core.coap.Token;
import org.junit.jupiter.api.Test;

/** The limits that have no flag. */
class FixedLimitsTest extends WithUnsignedClient {
    @Test
    void aLookupOverFourMebibytesIsRefusedAndCanBePaged() {
        for (int i = 0; i < 18; i++) {
            registered(client, "ep=wide" + i + "&base=coap://" + "h".repeat(240), "</a>,".repeat(999) + "</a>");
        }
        Reply whole = client.get("/rd-lookup/res?ep=wide*");
        assertThat(whole.outcome()).isEqualTo("4.13 too-large");
        assertThat(whole.text()).contains("page and count");
        assertThat(found(client, "/rd-lookup/res?ep=wide*&count=10&page=1799")).hasSize(10);
    }

    @Test
    void aThousandLookupsCanBeObserved() {
        for (int i = 0; i < 1000; i++) {
            assertThat(client.observe("/rd-lookup/ep?ep=nobody").options().hasObserve())
                    .isTrue();
        }
        Reply next = client.observe("/rd-lookup/ep?ep=nobody");
        assertThat(next.code()).isEqualTo("2.05");
        assertThat(next.options().hasObserve()).isFalse();
    }

    @Test
    void fetchesAreBoundedForEachAddressAndInAll() {
        for (int i = 0; i < 256; i++) {
            RawClient slow = gateway.newClient();
            beginSimple(slow, "/.well-known/rd?ep=slow" + i);
            // An acknowledgment with no answer keeps the fetch open.
            EmptyMessage acknowledgment = new EmptyMessage(CoAP.Type.ACK);
            acknowledgment.setMID(slow.next().message().getMID());
            acknowledgment.setToken(Token.EMPTY);
            slow.send(acknowledgment);
            if (i == 0) {
                assertOverloaded(slow, "your /.well-known/core");
            }
        }
        assertOverloaded(client, "other simple registrations");
    }

    private static void assertOverloaded(RawClient asker, String cause) {
        String target = "/.well-known/rd?ep=more";
        Reply reply = asker.request(
                withEcho(asker, target, asker.request(Code.POST, target).echo()));
        assertThat(reply.outcome()).isEqualTo("5.03 overloaded");
        assertThat(reply.text()).contains(cause);
    }
}
