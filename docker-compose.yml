# The whole service in containers. It needs three secrets in .env: see docs/operations.md.
name: finalcard

x-service: &service
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://finalcard:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/finalcard
    BROKER_URL: redis://valkey:6379/0
    FINALCARD_SECRET_KEY: ${FINALCARD_SECRET_KEY:?set it in .env}
    FINALCARD_SIGNING_KEY: ${FINALCARD_SIGNING_KEY:?set it in .env}
    # The health check comes by way of 127.0.0.1.
    FINALCARD_ALLOWED_HOSTS: ${FINALCARD_ALLOWED_HOSTS:-localhost},127.0.0.1
    # Passed on only when they are set.
    FINALCARD_RETIRED_KEYS:
    FINALCARD_SECRET_KEY_FALLBACKS:
    FINALCARD_HTTPS:
    FINALCARD_HSTS_SUBDOMAINS:
    FINALCARD_HSTS_PRELOAD:
    FINALCARD_PROXIES:
    FINALCARD_THROTTLE:
    FINALCARD_WEB_THREADS:
    FINALCARD_COSTLY_PROCESSES:
    FINALCARD_STORAGE_MB:
    FINALCARD_WEBHOOK_NETWORKS:
    FINALCARD_PREPARED_STATEMENTS:
    FINALCARD_METRICS_TOKEN:
    FINALCARD_IDLE_SECONDS:
    FINALCARD_GRACE_SECONDS:
    FINALCARD_REQUIRE_2FA:
    FINALCARD_CONTACT:
    FINALCARD_PRIVACY_URL:
    FINALCARD_TERMS_URL:
    FINALCARD_LOG_LEVEL:
  depends_on:
    migrate: {condition: service_completed_successfully}
    valkey: {condition: service_healthy}

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_USER: finalcard
      POSTGRES_DB: finalcard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's first-run server listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, finalcard]
      interval: 2s
      timeout: 5s
      retries: 30

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    # It holds only hints, so it keeps nothing on disk.
    command: [valkey-server, --port, "6379", --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, valkey-cli, -p, "6379", ping]
      interval: 2s
      timeout: 5s
      retries: 30

  migrate:
    <<: *service
    command: [finalcard, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  # Run by name, before anything has filled the database: see docs/operations.md.
  restore:
    <<: *service
    profiles: [restore]
    command: [finalcard, restore, /dev/stdin]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *service
    command: [finalcard, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${FINALCARD_PORT:-8000}:8000
    ulimits:
      nofile: 65536
    healthcheck:
      # Healthy only while the database, the broker and a worker answer too.
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 10s
      timeout: 10s
      retries: 3
      start_period: 60s

  worker:
    <<: *service
    command: [finalcard, worker]

  reviews:
    <<: *service
    command: [finalcard, worker, --reviews]

  scheduler:
    <<: *service
    command: [finalcard, scheduler]

volumes:
  postgres:
