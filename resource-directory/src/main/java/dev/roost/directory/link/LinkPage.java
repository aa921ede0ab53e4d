package dev.roost.directory.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;

/** Collects the page of links that a query asks for, within a bound on its size. */
public final class LinkPage {
    private static final int MAX_CHARACTERS = 4 << 20;

    private final StringBuilder document = new StringBuilder();
    private long toSkip;
    private long toTake;

    public LinkPage(LinkQuery query) {
        toSkip = query.skip();
        toTake = query.count();
    }

    public boolean isFull() {
        return toTake == 0;
    }

    /** Takes the next matching link. */
    public void add(Link link) throws Refusal {
        if (toSkip > 0) {
            toSkip--;
        } else if (toTake > 0) {
            toTake--;
            LinkWriter.append(document, link);
            if (document.length() > MAX_CHARACTERS) {
                throw new Refusal(
                        Reason.TOO_LARGE, "the answer would be over 4 MiB; add a filter, or use page and count");
            }
        }
    }

    public byte[] toBytes() {
        return document.toString().getBytes(UTF_8);
    }
}
