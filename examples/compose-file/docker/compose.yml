# Developers go on running `docker compose build` in this folder.
services:
  base:
    image: fabric-base:3
    build:
      context: .
      dockerfile: base.Dockerfile
      args:
        BASE: ${BASE}
  driver5:
    image: fabric-driver5:3
    build: &driver
      context: .
      dockerfile: driver.Dockerfile
      additional_contexts:
        fabric-base:3: service:base
      args:
        DRIVER: ${OLD_DRIVER}
  driver24:
    image: fabric-driver24:3
    build:
      <<: *driver
      args:
        DRIVER: ${NEW_DRIVER}
  database:
    image: postgres:17
