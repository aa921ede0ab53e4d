package dev.roost.app.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SubscriberTest extends WithGateway {
    private TestSensor sensorWithReading() {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 0);
        return sensor;
    }

    private RawClient subscriberOf(TestSensor sensor) {
        RawClient client = gateway.newClient();
        assertThat(client.observe(sensor.topic()).options().hasObserve()).isTrue();
        return client;
    }

    @BeforeEach
    void startWithNoObservers() {
        if (gateway.gateway().observerCount() > 0) {
            gateway.restart();
        }
    }

    @Test
    void aSubscriberGetsEachAcceptedReadingOnceAndInOrder() {
        TestSensor sensor = sensorWithReading();
        RawClient client = subscriberOf(sensor);
        for (int i = 1; i <= 20; i++) {
            byte[] reading = sensor.cose(sensor.topic(), TestSensor.senml(i));
            gateway.put(
                    sensor.topic(), new TestSensor().cose(sensor.topic(), TestSensor.senml(-1), sensor.sequence, 8));
            gateway.put(sensor.topic(), reading);
            gateway.put(sensor.topic(), reading);
        }
        List<Reply> notifications = Stream.generate(client::next).limit(20).toList();

        assertThat(notifications)
                .extracting(Reply::value)
                .isEqualTo(IntStream.rangeClosed(1, 20).asDoubleStream().boxed().toList());
        assertThat(notifications)
                .extracting(reply -> reply.options().getObserve())
                .doesNotHaveDuplicates();
        assertThat(notifications)
                .allMatch(
                        reply -> reply.options().hasMaxAge() && reply.options().getMaxAge() == 60);
        assertThat(client.drain()).isEmpty();
    }

    @Test
    void oneThatResetsAndOneThatVanishesAreDroppedWithoutDelayingTheThird() {
        TestSensor sensor = sensorWithReading();
        RawClient resetting = subscriberOf(sensor);
        subscriberOf(sensor).close();
        RawClient staying = subscriberOf(sensor);
        resetting.stopAcknowledging();
        gateway.clock.advance(Duration.ofSeconds(11));

        gateway.publish(sensor, 1);
        resetting.reset(resetting.next());
        assertThat(staying.next().value()).isEqualTo(1);
        gateway.publish(sensor, 2);
        assertThat(staying.next().value()).isEqualTo(2);

        await().atMost(Duration.ofSeconds(30)).until(() -> gateway.gateway().observerCount() == 1);
        gateway.publish(sensor, 3);
        assertThat(staying.next().value()).isEqualTo(3);
    }

    @Test
    void renewingAndCancellingLeaveNothingBehind() {
        TestSensor sensor = sensorWithReading();
        RawClient client = gateway.newClient();
        for (int observe : new int[] {0, 0, 1}) {
            Request request = client.message(Code.GET, sensor.topic());
            request.setToken(new byte[] {7}).getOptions().setObserve(observe);
            assertThat(client.exchange(request).options().hasObserve()).isEqualTo(observe == 0);
            assertThat(gateway.gateway().observerCount()).isEqualTo(1 - observe);
        }
        gateway.publish(sensor, 1);
        assertThat(client.drain()).isEmpty();
    }

    @Test
    void aTopicWithNoReadingOrAWrongAcceptMakesNoObserver() {
        RawClient client = gateway.newClient();
        Reply empty = client.observe(gateway.enroll().topic());
        expect(empty, "4.04 unknown-topic");
        assertThat(empty.options().hasObserve()).isFalse();

        Request request = client.message(Code.GET, sensorWithReading().topic()).setObserve();
        request.getOptions().setAccept(50);
        expect(client.exchange(request), "4.06 not-acceptable");
        await().until(() -> gateway.gateway().observerCount() == 0);
    }

    @Test
    void revokingOrDroppingATopicEndsItsObserversWithALast404() {
        TestSensor revoked = sensorWithReading();
        TestSensor changed = sensorWithReading();
        RawClient first = subscriberOf(revoked);
        RawClient second = subscriberOf(changed);

        gateway.register(changed, "/rd", "</rh>,</temp>");
        gateway.publish(changed, 5);
        assertThat(second.next().value()).isEqualTo(5);
        gateway.revoke(revoked.identity);
        gateway.register(changed, "/rd", "</rh>");

        expect(first.next(), "4.04 unknown-topic");
        expect(second.next(), "4.04 unknown-topic");
        expect(gateway.coap().get(revoked.topic()), "4.04 unknown-topic");
        await().until(() -> gateway.gateway().observerCount() == 0);
    }
}
