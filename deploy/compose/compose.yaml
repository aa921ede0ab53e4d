# PostgreSQL, two gateways and a balancer on one machine. docs/deployment.md says what to put in .env.
name: roost

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: roost
      POSTGRES_PASSWORD: ${ROOST_DATABASE_PASSWORD:?put it in .env}
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket file.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=roost]
      interval: 5s
      start_period: 60s
    networks: [database]
    volumes: ["database:/var/lib/postgresql/data"]

  gateway:
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    deploy: {replicas: 2}
    restart: unless-stopped
    environment:
      ROOST_DATABASE: jdbc:postgresql://postgres/roost?user=roost
      ROOST_DATABASE_PASSWORD: ${ROOST_DATABASE_PASSWORD:?put it in .env}
      ROOST_CLUSTER_SECRET: ${ROOST_CLUSTER_SECRET:?put it in .env}
      ROOST_ADMIN_TOKEN: ${ROOST_ADMIN_TOKEN:?put it in .env}
      ROOST_PUBLIC_ADDRESS: ${ROOST_PUBLIC_ADDRESS:?put the name or address that clients use in .env}
    depends_on:
      postgres: {condition: service_healthy}
    networks: [front, database]
    mem_limit: 2g
    read_only: true
    # Java loads its native libraries from there.
    tmpfs: ["/tmp:exec,mode=1777"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  balancer:
    image: envoyproxy/envoy:distroless-v1.40-latest
    command: [--config-path, /etc/envoy/envoy.yaml, --disable-hot-restart, --log-level, warn]
    restart: unless-stopped
    networks: [front]
    ports: ["5683:5683/udp", "5684:5684/udp", "127.0.0.1:8080:8080"]
    volumes: ["./envoy.yaml:/etc/envoy/envoy.yaml:ro"]
    # Each client holds a port and a file until it has been silent for idle_timeout.
    sysctls: {net.ipv4.ip_local_port_range: 10000 65535}
    ulimits: {nofile: 131072}
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

networks:
  front:
  database: {internal: true}

volumes:
  database:
