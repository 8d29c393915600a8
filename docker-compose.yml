# A shared service with its Neo4j. See docs/reference/sharing.md.
#   export NEO4J_PASSWORD=<8 or more characters, without a />
#   docker compose up --wait
# `docker compose up --wait neo4j` starts only the database, for a service outside Docker.
services:
  lode:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 1m
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - ${LODE_BIND:-127.0.0.1}:7600:7600
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters without a slash}
      LODE_ALLOWED_HOSTS: lode,${LODE_ALLOWED_HOSTS:-}
      LODE_ALLOWED_ORIGINS: ${LODE_ALLOWED_ORIGINS:-}
      LODE_RATE_LIMIT: ${LODE_RATE_LIMIT:-}
      LODE_UPLOAD_LIMIT: ${LODE_UPLOAD_LIMIT:-}
    volumes:
      - cache:/data
      - notebooks:/home/node/lode/notebooks
      - removed:/home/node/lode/removed

  neo4j:
    image: neo4j:2026.08.1-community
    restart: unless-stopped
    # After Docker's usual 10 s it is killed in its last checkpoint, and the next start has to recover.
    stop_grace_period: 2m
    # The image takes a / for the end of the password, and then logs the password as invalid. This refuses it first.
    entrypoint:
      - tini
      - -g
      - --
      - sh
      - -c
      - |
        case "$$NEO4J_AUTH" in neo4j/*/*) echo 'NEO4J_PASSWORD must not contain a /' >&2; exit 1;; esac
        exec /startup/docker-entrypoint.sh "$$@"
      - sh
    command: [neo4j]
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters without a slash}
      # By default Neo4j reports its usage and broadcasts on the local network, and Browser calls outside hosts.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_transaction_timeout: 10m
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 5s
      retries: 30

volumes:
  cache:
  data:
  notebooks:
  removed:
