package dev.roost.app.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.directory.Directory;
import dev.roost.verifier.Refusal;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class DirectoryControllerTest {
    private final Directory directory = new Directory(Clock.systemUTC());
    private final DirectoryController controller = new DirectoryController(directory);

    @Test
    void aLookupBeforeTheIndexIsWholeIsToldToComeBack() {
        directory.postponeIndex();

        assertThatThrownBy(() -> controller.lookUp("res", "", "", ""))
                .isInstanceOfSatisfying(Refusal.class, refusal -> {
                    HttpResponse<String> response = new Failures().overloaded(HttpRequest.GET("/"), refusal);
                    assertThat(response.code()).isEqualTo(503);
                    assertThat(response.header("Retry-After")).isEqualTo("2");
                });
    }

    @Test
    void aBadFilterIsTheCallersFault() {
        assertThatThrownBy(() -> controller.lookUp("res", "count=many", "", ""))
                .isInstanceOfSatisfying(
                        Problem.class,
                        problem -> assertThat(problem.toResponse().code()).isEqualTo(400));
    }
}
