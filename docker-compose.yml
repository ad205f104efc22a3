services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474 # Neo4j Browser
      - 127.0.0.1:7687:7687 # Bolt
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to the password that Neo4j should have, of 8 characters or more}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 2g
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 5s
      retries: 12
      start_period: 60s

  knockon: # docker compose up knockon
    build: .
    profiles: [knockon]
    restart: unless-stopped
    ports:
      - 127.0.0.1:8000:8000
    environment:
      KNOCKON_GRAPH: bolt://neo4j:7687
      KNOCKON_TOKEN: ${KNOCKON_TOKEN:-} # it will not start without one
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j:
