# A leader, its standby and a NATS server on one machine. docs/guides/deploy.md says how to start them.
name: reprise

x-service: &service
  build: ..
  restart: unless-stopped
  # The service takes up to 10 seconds to stop.
  stop_grace_period: 15s
  depends_on: [nats]
  environment:
    REPRISE_TOKEN: ${REPRISE_TOKEN:?set it in deploy/.env}
    REPRISE_TOKEN_SECRET: ${REPRISE_TOKEN_SECRET:?set it in deploy/.env}
    REPRISE_NATS: nats://nats:4222
    NATS_TOKEN: ${NATS_TOKEN:?set it in deploy/.env}
    # Connections from a proxy on the host come from the network's gateway.
    REPRISE_TRUSTED_PROXY: 172.29.73.1/32

services:
  one:
    <<: *service
    ports: ["127.0.0.1:7377:7377"]
    volumes: ["one-journal:/data", "one-state:/state"]

  two:
    <<: *service
    ports: ["127.0.0.1:7378:7377"]
    volumes: ["two-journal:/data", "two-state:/state"]

  nats:
    image: nats:2.10.27
    restart: unless-stopped
    command: ["--config", "/etc/nats/reprise.conf"]
    configs:
      - { source: nats, target: /etc/nats/reprise.conf }
    volumes: ["nats:/data"]

configs:
  nats:
    content: |
      listen: "0.0.0.0:4222"
      authorization { token: "${NATS_TOKEN}" }
      # With one server, a power cut would otherwise lose messages that were acknowledged.
      jetstream { store_dir: "/data", sync_interval: always }

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.73.0/24, gateway: 172.29.73.1 }]

volumes:
  one-journal:
  one-state:
  two-journal:
  two-state:
  nats:
