# POSTGRES_PASSWORD must be set, in the environment or in .env. See docs/deploying.md.
x-penmark: &penmark
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://penmark:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD, using letters and digits}@postgres/penmark
    REDIS_URL: redis://redis:6379/0
    PENMARK_URL: ${PENMARK_URL:-}
    PENMARK_PROXY: ${PENMARK_PROXY:-}
    PENMARK_TIME_ZONE: ${PENMARK_TIME_ZONE:-UTC}
    PENMARK_THREADS: ${PENMARK_THREADS:-}
    PENMARK_SECRET_KEY: ${PENMARK_SECRET_KEY:-}
    PENMARK_S3_URL: ${PENMARK_S3_URL:-}
    PENMARK_S3_KEY: ${PENMARK_S3_KEY:-}
    PENMARK_S3_SECRET: ${PENMARK_S3_SECRET:-}
    PENMARK_S3_REGION: ${PENMARK_S3_REGION:-}
  volumes:
    - files:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *penmark
    command: penmark serve --host 0.0.0.0 --no-worker
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]

  worker:
    <<: *penmark
    command: penmark worker --only marking
    cpu_shares: 512

  trainer:
    <<: *penmark
    command: penmark worker --only training
    cpu_shares: 16

  gpu-worker:
    <<: *penmark
    command: penmark worker
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  redis:
    image: redis:7-alpine
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: penmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username penmark
      interval: 2s
      retries: 30

volumes:
  files:
  database:
