package dev.roost.coap;

import org.eclipse.californium.core.coap.option.MapBasedOptionRegistry;
import org.eclipse.californium.core.coap.option.OptionDefinition;
import org.eclipse.californium.core.coap.option.OptionRegistry;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** The options that the gateway understands. A critical one outside these gets 4.02, rather than being ignored. */
public final class KnownOptions {
    public static final OptionRegistry ORDINARY = new MapBasedOptionRegistry(
            StandardOptionRegistry.URI_HOST,
            StandardOptionRegistry.ETAG,
            StandardOptionRegistry.OBSERVE,
            StandardOptionRegistry.URI_PORT,
            StandardOptionRegistry.URI_PATH,
            StandardOptionRegistry.CONTENT_FORMAT,
            StandardOptionRegistry.URI_QUERY,
            StandardOptionRegistry.ACCEPT,
            StandardOptionRegistry.BLOCK2,
            StandardOptionRegistry.BLOCK1,
            StandardOptionRegistry.PROXY_URI,
            StandardOptionRegistry.PROXY_SCHEME,
            StandardOptionRegistry.SIZE1,
            StandardOptionRegistry.ECHO,
            StandardOptionRegistry.NO_RESPONSE,
            StandardOptionRegistry.REQUEST_TAG);

    private KnownOptions() {}

    static OptionRegistry with(Tunnel tunnel) {
        return new MapBasedOptionRegistry(ORDINARY, tunnel.options().toArray(OptionDefinition[]::new));
    }
}
