package dev.roost.app.rest;

import com.google.common.base.Throwables;
import dev.roost.app.cli.CommandFailure;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.ApplicationContextBuilder;
import io.micronaut.http.ssl.CertificateProvider;
import io.micronaut.inject.qualifiers.Qualifiers;
import io.micronaut.runtime.server.EmbeddedServer;
import io.micronaut.web.router.Router;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The HTTP listener. */
public final class RestServer implements AutoCloseable {
    private final ApplicationContext context;
    private final InetSocketAddress address;

    private RestServer(ApplicationContext context, InetSocketAddress address) {
        this.context = context;
        this.address = address;
    }

    /** Starts serving. The services are what the controllers are given. */
    public static RestServer start(
            InetSocketAddress address, Optional<ServerCertificate> certificate, Object... services) {
        Map<String, Object> properties = Map.of(
                "micronaut.server.host",
                address.getAddress().getHostAddress(),
                "micronaut.server.port",
                address.getPort(),
                "micronaut.server.max-request-size",
                BodyLimits.FILE_BYTES,
                "micronaut.server.max-request-buffer-size",
                BodyLimits.FILE_BYTES,
                "micronaut.netty.event-loops.default.num-threads",
                2,
                "micronaut.netty.event-loops.default.shutdown-quiet-period",
                "0s",
                "micronaut.netty.event-loops.parent.shutdown-quiet-period",
                "0s",
                "micronaut.executors.blocking.type",
                "fixed",
                "micronaut.executors.blocking.virtual",
                false,
                "micronaut.executors.blocking.n-threads",
                4);
        // Only Roost's own flags configure it: no files or variables of Micronaut's are read.
        ApplicationContextBuilder builder = ApplicationContext.builder()
                .deduceEnvironment(false)
                .enableDefaultPropertySources(false)
                .banner(false)
                .properties(properties)
                .singletons(services);
        certificate.ifPresent(given -> builder.properties(Map.of(
                "micronaut.server.ssl.enabled",
                true,
                "micronaut.server.ssl.port",
                address.getPort(),
                "micronaut.server.ssl.key.password",
                "",
                "micronaut.server.ssl.key-name",
                given.getName())));
        ApplicationContext context = builder.start();
        certificate.ifPresent(given ->
                context.registerSingleton(CertificateProvider.class, given, Qualifiers.byName(given.getName()), false));
        try {
            EmbeddedServer server = context.getBean(EmbeddedServer.class).start();
            return new RestServer(context, new InetSocketAddress(address.getAddress(), server.getPort()));
        } catch (RuntimeException e) {
            context.close();

            throw new CommandFailure(
                    "cannot listen for HTTP on TCP port " + address.getPort() + ": "
                            + Throwables.getRootCause(e).getMessage() + " (see --http-port and --bind)",
                    e);
        }
    }

    public InetSocketAddress address() {
        return address;
    }

    /** Each route's method and path template. */
    public List<String> routes() {
        return context.getBean(Router.class)
                .uriRoutes()
                .map(route -> route.getHttpMethodName() + " " + route.getUriMatchTemplate())
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        context.close();
    }
}
