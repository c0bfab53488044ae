FROM node:24-trixie-slim AS node
FROM ghcr.io/astral-sh/uv:0.13.15 AS uv

FROM rust:1.95-trixie AS build
COPY --from=node /usr/local/bin/ /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/ /usr/local/lib/node_modules/
RUN rustup target add wasm32-wasip2
WORKDIR /source
COPY . .
# Cargo goes by modification times, so it would take sources that are older than its cache for unchanged.
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/calzone-target,sharing=locked \
    find . -type f -exec touch {} + \
    && cargo install --locked --path host/cli --target-dir /calzone-target --root /built

# Every runtime lies under /usr, which a confined server may read.
FROM node
# Debian's archive drops a version once it has a fix for it.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git python3 tini tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=1000 --group=1000 --mode=700 /data
COPY --from=uv /uv /uvx /usr/local/bin/
COPY --from=build /built/bin/calzone /usr/local/bin/

ENV CALZONE_HOME=/data \
    CALZONE_PUBLIC_URL=http://127.0.0.1:7425 \
    LANG=C.UTF-8
# The base image's user, by number so that an orchestrator can tell that it is not root.
USER 1000:1000
WORKDIR /home/node
VOLUME /data
EXPOSE 7425
HEALTHCHECK --start-period=1m --timeout=10s \
    CMD ["node", "--eval", "fetch('http://127.0.0.1:7425/ping').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "calzone"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7425", "--no-open", "--print-log"]
