package dev.roost.directory.signed;

import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.ReservedNames;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The query of a device's registration or update, checked for form.
 *
 * @param parameters the sector and the extra parameters
 * @param echo the answer to a challenge; empty if there is none
 */
record DeviceQuery(OptionalLong lifetime, List<Attribute> parameters, byte[] echo) {
    private static final String ECHO = "roost-echo";
    private static final Set<String> FORBIDDEN = Set.of("name", "location", "pk", "kit");

    static DeviceQuery of(RegistrationQuery query, Identity identity) throws Refusal {
        if (query.endpoint().filter(name -> !name.equals(identity.toString())).isPresent()) {
            throw new Refusal(Reason.MALFORMED, "ep must be left out, or be the identity, " + identity);
        }
        if (query.base().isPresent()) {
            throw new Refusal(Reason.MALFORMED, "a device cannot put base in the query");
        }
        List<Attribute> parameters = new ArrayList<>();
        query.sector().ifPresent(sector -> parameters.add(new Attribute("d", sector)));
        byte[] echo = {};
        for (Attribute extra : query.extras()) {
            if (extra.is(ECHO)) {
                echo = Base64Url.decode(extra.text(), ECHO);
            } else if (ReservedNames.contains(extra.name())) {
                throw ReservedNames.refusal(extra.name());
            } else if (FORBIDDEN.contains(extra.key())) {
                throw new Refusal(Reason.MALFORMED, "a device cannot put " + extra.key() + " in the query");
            } else {
                parameters.add(extra);
            }
        }
        return new DeviceQuery(query.lifetime(), List.copyOf(parameters), echo);
    }
}
