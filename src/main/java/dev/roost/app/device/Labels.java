package dev.roost.app.device;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.provisioning.Label;
import dev.roost.app.provisioning.LabelSheet;
import dev.roost.registry.Details;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a sheet of labels, with the names and locations that the gateway knows. */
final class Labels {
    private static final int PER_REQUEST = 100;

    private Labels() {}

    /** Without identities, it takes all that are not revoked or pending. */
    static void write(boolean kits, @Nullable List<Identity> identities, Path output, AdminOptions options)
            throws InterruptedException {
        AdminClient client = options.connect();
        String kind = kits ? "kits" : "devices";
        List<Label> labels = new ArrayList<>();
        if (identities == null) {
            client.pages("/" + kind + "?limit=1000", item -> {
                if (!Set.of("revoked", "pending").contains(item.path("state").asText())) {
                    labels.add(label(item, kits));
                }
            });
        } else {
            for (List<Identity> some : Lists.partition(identities, PER_REQUEST)) {
                client.get("/labels?" + kind + "=" + Joiner.on(',').join(some))
                        .path("items")
                        .forEach(item -> labels.add(label(item, kits)));
            }
        }
        try {
            Files.writeString(output, LabelSheet.html(labels));
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + output + ": " + PrivateFiles.describe(e), e);
        }
        options.println("Wrote " + labels.size() + " labels to " + output + "; open it in a browser to print.");
    }

    private static Label label(JsonNode item, boolean kit) {
        return new Label(
                Identity.parse(item.path("identity").asText()),
                kit,
                new Details(item.path("name").textValue(), item.path("location").textValue()));
    }
}
