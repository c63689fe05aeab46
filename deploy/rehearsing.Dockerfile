# From the repository's root:
# docker build --file deploy/rehearsing.Dockerfile --tag basemodo-guard-rehearsing:0.1.0 .

# One base for both stages, since the environment links to its Python. Add a digest to pin each.
ARG BASE=python:3.11-slim-bookworm
ARG NODE=node:24-bookworm-slim

FROM ${NODE} AS node
# Pin these to the versions that your Apps' Deploys use. The base has npm, and Yarn in /opt.
RUN npm install --global --force pnpm@10 yarn@1 bun@1

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# Wheels only, so that no compiler is needed and no dependency runs code as it is installed.
RUN python -m venv --without-pip /opt/guard \
    && python -m pip --python /opt/guard install --only-binary :all: --constraint constraints.txt ".[cel,postgresql,rehearse]"

FROM ${BASE}
# The sandbox, the browser, and what packages with native code are built with.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap chromium-headless-shell fonts-liberation g++ make \
    && rm -r /var/lib/apt/lists \
    && install --directory --owner 10001 --group 10001 /var/cache/guard
# With its headers, which node-gyp cannot download in the sandbox.
COPY --from=node /usr/local /opt/node
COPY --from=build /opt/guard /opt/guard
ENV PATH=/opt/guard/bin:/opt/node/bin:$PATH
ENV GUARD_CACHE=/var/cache/guard
ENV HOME=/tmp
# Open to the network, so the server starts only with TLS and a token or client certificates, or --insecure.
ENV GUARD_LISTEN=0.0.0.0:50051
# A number, or Kubernetes could not tell that it is not root.
USER 10001:10001
EXPOSE 50051
# No shell in between, so SIGTERM and SIGHUP reach the server.
ENTRYPOINT ["guard"]
CMD ["serve", "--rehearse", "--services=verify"]
