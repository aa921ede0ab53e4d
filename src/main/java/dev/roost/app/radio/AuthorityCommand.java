package dev.roost.app.radio;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.Terminal;
import dev.roost.radio.handshake.TrustedAuthority;
import dev.roost.verifier.Identity;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost radio authority}. */
@Command(name = "authority", description = "Act as the trusted authority of the identity-based exchange.")
final class AuthorityCommand {
    @Spec
    private @Nullable CommandSpec spec;

    /** What an identity is issued a key as. */
    enum Holder {
        NODE,
        GATEWAY
    }

    @Command(
            name = "create",
            description =
                    "Make a new authority. Keep its file off the gateway: it opens every link that it has issued keys for.")
    void create(@Parameters(paramLabel = "AUTHORITY-FILE") Path file) {
        KeyFiles.create(file, TrustedAuthority.generate().text());
        say("Wrote the authority's secret to " + file + ".");
    }

    @Command(name = "issue", description = "Make the key of a node or a gateway.")
    void issue(
            @Parameters(index = "0", paramLabel = "AUTHORITY-FILE") Path authorityFile,
            @Parameters(index = "1", paramLabel = "node|gateway") Holder holder,
            @Parameters(index = "2", paramLabel = "IDENTITY") Identity identity,
            @Parameters(index = "3", paramLabel = "KEY-FILE") Path keyFile) {
        TrustedAuthority authority = KeyFiles.read(authorityFile, TrustedAuthority::parse);
        KeyFiles.create(
                keyFile,
                holder == Holder.NODE
                        ? authority.issueToNode(identity).text()
                        : authority.issueToGateway(identity).text());
        say("Wrote the key of " + identity + " to " + keyFile + ".");
    }

    private void say(String line) {
        requireNonNull(spec).commandLine().getOut().println(Terminal.plain(line));
    }
}
