# One machine, with TLS in front. docs/operators/deploying.md says how to write the .env file beside this one.
name: humanness

x-settings: &settings
  HUMANNESS_URL: https://${DOMAIN:?set it in .env}
  HUMANNESS_SECRET_KEY: ${SECRET_KEY:?set it in .env}
  HUMANNESS_DATABASE_URL: postgresql://humanness:${DATABASE_PASSWORD:?set it in .env}@postgres/humanness
  HUMANNESS_BROKER_URL: redis://:${BROKER_PASSWORD:?set it in .env}@redis/0
  HUMANNESS_STORAGE_URL: s3://humanness:${STORAGE_SECRET:?set it in .env}@humanness?endpoint=http://storage:8333&region=us-east-1

x-service: &service
  restart: unless-stopped
  networks: [back]
  logging:
    driver: local # which rotates

x-site: &site
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: *settings
  init: true # reaps the game engines
  volumes: ["site:/data"] # translations
  shm_size: 512m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  healthcheck:
    disable: true
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }

services:
  caddy:
    <<: *service
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443"]
    networks: [front]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *site
    command: serve --no-worker --host 0.0.0.0
    environment:
      <<: *settings
      HUMANNESS_LIVE_BUILDS: ${LIVE_BUILDS:-no}
      HUMANNESS_MAIL_URL: ${MAIL_URL:-}
      HUMANNESS_METRICS_TOKEN: ${METRICS_TOKEN:-}
      FORWARDED_ALLOW_IPS: "*" # no port is published, so only Caddy brings visitors
    networks: [front, back]
    healthcheck:
      interval: 15s # the image's own check
    deploy:
      replicas: ${WEB:-2}

  worker:
    <<: *site
    command: worker --jobs 1 --queues clips,matches
    deploy:
      replicas: ${WORKERS:-2}

  builds:
    <<: *site
    command: worker --jobs 1 --queues builds

  # For one command at a time: docker compose run --rm cli doctor
  cli:
    <<: *site
    profiles: [cli]
    restart: "no"
    user: ${CLI_USER:-10001}
    environment:
      <<: *settings
      HOME: /tmp
      HUMANNESS_DATA: /tmp/data
    working_dir: /shared
    volumes: ["./shared:/shared"]

  postgres:
    <<: *service
    image: postgres:15
    # By default, an error is logged with its statement and its row, which may hold a panel's id.
    command: -c max_connections=300 -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: humanness
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    shm_size: 256m
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, humanness]
      interval: 5s
      start_period: 2m

  redis:
    <<: *service
    image: redis:7
    # It saves nothing: a lost message is sent again from the database.
    command: [redis-server, --save, "", --requirepass, "${BROKER_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${BROKER_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  storage:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # Only its S3 gateway leaves the container. The low threshold has it erase deleted videos at its next sweep.
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -volume.max=0
      -master.volumeSizeLimitMB=1024 -master.volumePreallocate=false -master.garbageThreshold=0.00001
      -master.telemetry=false -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: humanness
      AWS_SECRET_ACCESS_KEY: ${STORAGE_SECRET}
    volumes: ["files:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 2m

  bucket:
    <<: *site
    restart: "no"
    entrypoint: [python, -c]
    command:
      - |
        from django.core.files.storage import default_storage
        default_storage.bucket.creation_date or default_storage.bucket.create()
    environment:
      <<: *settings
      DJANGO_SETTINGS_MODULE: humanness.settings
    depends_on:
      storage: { condition: service_healthy }

networks:
  front:
    # Without it, Docker's own proxy brings in those who come by IPv6, and they all share its address in the rate limits.
    enable_ipv6: ${IPV6:-true}
  back:
    internal: true # workers reach nothing outside

volumes:
  certificates:
  database:
  files:
  site:
