# samo with PostgreSQL, and with `--profile dask` a Dask cluster. See docs/operations.md.
name: samo

x-samo: &samo
  image: samo
  pull_policy: never
  restart: unless-stopped
  read_only: true
  volumes: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-dask: &dask
  <<: *samo
  profiles: [dask]
  networks: [dask]
  healthcheck:
    disable: true

services:
  samo:
    <<: *samo
    pull_policy: build
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      SAMO_DATABASE_URL: postgresql://samo@postgres/samo
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
      SAMO_ADMIN_TOKEN: ${SAMO_ADMIN_TOKEN:?Set it in deploy/.env}
      SAMO_DASK_SCHEDULER: ${SAMO_DASK_SCHEDULER:-}
    # Plain HTTP, so only for a TLS proxy on this host.
    ports: ["127.0.0.1:8000:8000"]
    networks: [default, database, dask]
    # SAMO_REQUEST_SECONDS to drain, then time to hand jobs back.
    stop_grace_period: 330s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: samo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes: [database:/var/lib/postgresql/data]
    networks: [database]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, samo]
      interval: 2s
      retries: 30

  scheduler:
    <<: *dask
    command: [dask, scheduler, --no-dashboard]

  worker:
    <<: *dask
    command: [dask, worker, "tcp://scheduler:8786", --no-dashboard]
    depends_on: [scheduler]
    deploy:
      replicas: 2

networks:
  database:
    internal: true
  # Whoever reaches a Dask scheduler can run code on its workers.
  dask:
    internal: true

volumes:
  database:
