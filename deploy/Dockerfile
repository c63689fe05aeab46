# From the repository's root: docker build --file deploy/Dockerfile --tag basemodo-guard:0.1.0 .

# One base for both stages, since the environment links to its Python. Add a digest to pin it.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# Wheels only, so that no compiler is needed and no dependency runs code as it is installed.
RUN python -m venv --without-pip /opt/guard \
    && python -m pip --python /opt/guard install --only-binary :all: --constraint constraints.txt ".[cel,postgresql]"

FROM ${BASE}
COPY --from=build /opt/guard /opt/guard
ENV PATH=/opt/guard/bin:$PATH
# Open to the network, so the server starts only with TLS and a token or client certificates, or --insecure.
ENV GUARD_LISTEN=0.0.0.0:50051
# A number, or Kubernetes could not tell that it is not root.
USER 10001:10001
EXPOSE 50051
# No shell in between, so SIGTERM and SIGHUP reach the server.
ENTRYPOINT ["guard"]
CMD ["serve"]
