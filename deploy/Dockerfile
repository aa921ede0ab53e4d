# From the checkout's root: docker build -f deploy/Dockerfile -t roost .

# Built here, so that the signature library is the one for the image's platform.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dmaven.test.skip -pl deploy -am package \
    && mkdir /opt/roost \
    && tar -xzf deploy/target/roost-*.tar.gz -C /opt/roost --strip-components=1

FROM eclipse-temurin:17-jre-noble
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 roost \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/roost --shell /usr/sbin/nologin roost \
    && install -d -o 10001 -g 10001 -m 700 /var/lib/roost
COPY --from=build /opt/roost /opt/roost

# The data is one level down, since the gateway must own its folder and a volume's root may belong to another user.
ENV PATH=/opt/roost/bin:$PATH \
    ROOST_DATA=/var/lib/roost/data \
    ROOST_BIND=0.0.0.0 \
    JAVA_OPTS=-XX:MaxRAMPercentage=60
USER 10001:10001
WORKDIR /var/lib/roost
VOLUME /var/lib/roost
EXPOSE 5683/udp 5684/udp 8080/tcp

# An HTTPS certificate names the public host, so it cannot be checked on loopback.
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
    CMD curl --fail --silent --insecure --noproxy '*' "http${ROOST_HTTPS_CERT:+s}://127.0.0.1:${ROOST_HTTP_PORT:-8080}/health" || exit 1
ENTRYPOINT ["roost"]
CMD ["serve"]
