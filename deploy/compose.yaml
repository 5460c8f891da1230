# Kafka, Flink and ClickHouse on one machine, running job.yaml. Ports are published on loopback only.
name: headcount

x-flink: &flink
  build: {context: .., dockerfile: deploy/Dockerfile}
  environment:
    KAFKA_SERVERS: kafka:19092
    CLICKHOUSE_URL: http://clickhouse:8123
    CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose a password for ClickHouse}
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      parallelism.default: 2
      taskmanager.numberOfTaskSlots: 2
      execution.checkpointing.dir: file:///opt/flink/state/checkpoints
      execution.checkpointing.savepoint-dir: file:///opt/flink/state/savepoints
  volumes: ["flink:/opt/flink/state"]

services:
  kafka:
    image: apache/kafka:4.2.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --list
      interval: 10s
      retries: 12

  topics:
    image: apache/kafka:4.2.0
    depends_on:
      kafka: {condition: service_healthy}
    entrypoint: [bash, -ec]
    command:
      - |
        create="/opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists"
        $$create --topic events --partitions 2
        $$create --topic shop-counts --config cleanup.policy=compact

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    environment:
      CLICKHOUSE_USER: headcount
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?choose a password for ClickHouse}
    ports: ["127.0.0.1:8123:8123"]
    volumes: ["clickhouse:/var/lib/clickhouse"]
    healthcheck:
      test: wget -q -O /dev/null http://clickhouse:8123/ping
      interval: 5s
      retries: 24

  jobmanager:
    <<: *flink
    command: [jobmanager]
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      test: wget -q -O /dev/null http://jobmanager:8081/overview
      interval: 5s
      retries: 24

  taskmanager:
    <<: *flink
    command: [taskmanager]
    depends_on: [jobmanager]

  submit:
    <<: *flink
    depends_on:
      topics: {condition: service_completed_successfully}
      clickhouse: {condition: service_healthy}
      jobmanager: {condition: service_healthy}
    # Every `up` runs this again, and must not start a second copy of the job.
    command:
      - bash
      - -ec
      - |
        running=$$(flink list --running)
        if grep -q 'No running jobs' <<<"$$running"; then
          flink run --detached /opt/flink/job/headcount-job.jar --job /opt/flink/job/job.yaml
        fi

volumes:
  kafka:
  clickhouse:
  flink:
