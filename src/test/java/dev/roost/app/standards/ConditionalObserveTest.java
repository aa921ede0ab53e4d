package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.MAX_SUBSCRIBERS;
import static dev.roost.app.standards.Plain.created;
import static dev.roost.app.standards.Plain.publish;
import static dev.roost.app.standards.Plain.topic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConditionalObserveTest extends WithUnsignedClient {
    private void createWith(String name, String value) {
        created(client, topic(name));
        publish(client, name, value);
    }

    @Test
    void aLimitOnASensorsTopicReportsEachCrossingAndABandEachValueInside() {
        TestSensor sensor = gateway.enroll();
        gateway.publish(sensor, 20);
        RawClient crossings = observer(sensor.topic() + "?c.gt=30");
        RawClient above = observer(sensor.topic() + "?c.band&c.lt=30");
        for (double value : new double[] {25, 31, 35, 29, 28}) {
            gateway.publish(sensor, value);
        }
        assertThat(List.of(crossings.next().value(), crossings.next().value())).containsExactly(31.0, 29.0);
        assertThat(List.of(above.next().value(), above.next().value())).containsExactly(31.0, 35.0);
        assertThat(crossings.drain()).isEmpty();
        assertThat(above.drain()).isEmpty();
    }

    @Test
    void aPackWithSeveralNamesIsTestedOnTheOneNamedLikeTheTopic() {
        TestSensor sensor = gateway.enroll();
        String pack = "[{\"n\":\"temp\",\"v\":%d},{\"n\":\"battery\",\"v\":%d}]";
        gateway.publish(sensor, "/temp", pack.formatted(20, 90).getBytes(UTF_8));
        RawClient observer = observer(sensor.topic() + "?c.lt=10");
        gateway.publish(sensor, "/temp", pack.formatted(21, 5).getBytes(UTF_8));
        gateway.publish(sensor, "/temp", pack.formatted(9, 90).getBytes(UTF_8));
        assertThat(observer.next().value()).isEqualTo(9);
    }

    @Test
    void stepsAndEdgesApplyToPlainTopics() {
        createWith("level", "10");
        createWith("door", "true");
        RawClient steps = observer("/ps/data/level?c.st=5");
        RawClient openings = observer("/ps/data/door?c.edge=1");
        List.of("14", "15", "11", "10").forEach(value -> publish(client, "level", value));
        List.of("true", "false", "true").forEach(value -> publish(client, "door", value));
        assertThat(List.of(steps.next().text(), steps.next().text())).containsExactly("15", "10");
        assertThat(openings.next().text()).isEqualTo("true");
        assertThat(openings.drain()).isEmpty();
    }

    @Test
    void aMinimumPeriodHoldsBackAllButTheLatestAndAMaximumRepeatsIt() {
        createWith("paced", "0");
        RawClient observer = observer("/ps/data/paced?c.pmin=30&c.pmax=50");
        publish(client, "paced", "1");
        publish(client, "paced", "2");
        assertThat(observer.drain()).isEmpty();
        pass(30);
        assertThat(observer.next().text()).isEqualTo("2");
        pass(50);
        Reply repeated = observer.next();
        assertThat(repeated.text()).isEqualTo("2");
        assertThat(repeated.options().getMaxAge()).isEqualTo(50);
    }

    @Test
    void notificationsAreConfirmableOnRequest() {
        createWith("sure", "0");
        RawClient observer = observer("/ps/data/sure?c.con=1");
        publish(client, "sure", "1");
        assertThat(observer.next().message().isConfirmable()).isTrue();
    }

    @Test
    void aMaximumPeriodUnderASecondGetsOneAnswerAndNoObservation() {
        createWith("flood", "0");
        Reply reply = client.observe("/ps/data/flood?c.pmax=0.01");
        assertThat(reply.text()).isEqualTo("0");
        assertThat(reply.options().hasObserve()).isFalse();
        assertThat(client.drain()).isEmpty();
    }

    @Test
    void aConditionThatDoesNotFitIsRefusedAndHoldsNoPlace() {
        created(client, topic("words").Add(MAX_SUBSCRIBERS, 1));
        publish(client, "words", "warm");
        for (String query : List.of("c.gt=1", "c.edge=1", "c.st=0")) {
            await().until(() ->
                    client.observe("/ps/data/words?" + query).outcome().equals("4.00 malformed"));
        }
        await().until(() -> client.observe("/ps/data/words").options().hasObserve());
    }
}
