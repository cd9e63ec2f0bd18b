# A cluster to try on one machine; see docs/install.md. It has no tokens and no TLS.
name: parallax

x-container: &container
  image: parallax
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: on-failure
  stop_grace_period: 30s

x-role: &role
  <<: *container
  environment:
    PARALLAX_BROKERS: kafka:9092
    PARALLAX_SHARDS: "4"
    PARALLAX_DATA_DIR: /data/stores
    PARALLAX_BODY_STORE: /data/bodies
    PARALLAX_LISTEN: 0.0.0.0:7070
    PARALLAX_INSECURE: "true"
    PARALLAX_LOG_FORMAT: text
    PARALLAX_SECRET_FILE: /run/parallax/secret
  volumes: ["data:/data", "secret:/run/parallax:ro"]
  depends_on:
    # A role waits for the broker itself.
    kafka:
      condition: service_started
    secret:
      condition: service_completed_successfully

services:
  coordinator:
    <<: *role
    build: .
    command: [serve, coordinator]
    ports: ["127.0.0.1:7070:7070"]
  fetcher:
    <<: *role
    command: [serve, fetcher]
  extractor:
    <<: *role
    command: [serve, extractor, --browser-socket=/run/browser/socket]
    volumes: ["data:/data", "secret:/run/parallax:ro", "browser:/run/browser"]
  auditor:
    <<: *role
    command: [serve, auditor]

  # Runs the web's scripts, with no network and none of the roles' files. Docker's default seccomp
  # profile denies the namespaces that Chromium's own sandbox needs.
  browser:
    <<: *container
    command: [serve, browser, --browser-socket=/data/socket, --no-sandbox, --log-format=text]
    network_mode: none
    volumes: ["browser:/data"]
  secret:
    <<: *container
    entrypoint: [sh, -c, "test -s /data/secret || head -c 32 /dev/urandom | base64 >/data/secret"]
    volumes: ["secret:/data"]

  kafka:
    image: apache/kafka:4.1.1
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    volumes: ["kafka:/var/lib/kafka/data"]

volumes:
  browser:
  data:
  kafka:
  secret:
