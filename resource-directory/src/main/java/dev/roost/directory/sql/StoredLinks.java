package dev.roost.directory.sql;

import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.link.LinkWriter;
import dev.roost.store.StoreException;
import dev.roost.verifier.Refusal;
import java.util.List;

/** Links and parameters as the tables hold them: in link format, the parameters on one link without a target. */
final class StoredLinks {
    private StoredLinks() {}

    static String writeParameters(List<Attribute> parameters) {
        return LinkWriter.write(List.of(new Link("", parameters)));
    }

    static List<Attribute> readParameters(String text) {
        return read(text).get(0).attributes();
    }

    static List<Link> read(String text) {
        try {
            return List.copyOf(LinkParser.parse(text));
        } catch (Refusal damaged) {
            throw new StoreException("a stored registration is damaged: " + damaged.explanation(), damaged);
        }
    }
}
