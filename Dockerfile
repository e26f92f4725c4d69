# docker build --target cpu -t research .
# docker build --target cuda -t research:cuda .
# docs/operating.md says how to run them. Give the two bases as build arguments to use a registry of your own.
ARG DEBIAN_IMAGE=debian:bookworm-20260918-slim@sha256:3783cc01769c7b2b1b83a5c5ad96c815348e28ed7da68e2e3687004faa906251
ARG CUDA_IMAGE=nvidia/cuda:12.8.1-runtime-ubuntu24.04@sha256:ebef3c171eeef0298e4eb2e4be843105edf3b8b0ac45e0b43acee358e8046867

FROM ${DEBIAN_IMAGE} AS toolchain
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates npm \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /src
COPY .bun-version bun.lock bunfig.toml package.json ./
COPY scripts/bun scripts/toolchain.sh scripts/
RUN scripts/bun --version

FROM toolchain AS build-cuda
ENV RESEARCH_GPU_BUILDS=1
RUN scripts/bun --version
COPY . .
RUN scripts/bun run build --flavour cuda

FROM toolchain AS build-cpu
COPY . .
RUN scripts/bun run build --flavour cpu

# The base holds libcudart and libcublas. The driver comes from the host, with `docker run --gpus`.
FROM ${CUDA_IMAGE} AS cuda
COPY deploy/prepare-image /usr/local/sbin/
RUN /usr/local/sbin/prepare-image
COPY --from=build-cuda /src/dist/research /usr/local/bin/
ENV RESEARCH_HOME=/var/lib/research RESEARCH_CACHE=/var/cache/research
VOLUME ["/var/lib/research", "/var/cache/research"]
USER 10001:10001
WORKDIR /var/lib/research
ENTRYPOINT ["tini", "--", "research"]
CMD ["work"]

FROM ${DEBIAN_IMAGE} AS cpu
COPY deploy/prepare-image /usr/local/sbin/
RUN /usr/local/sbin/prepare-image
COPY --from=build-cpu /src/dist/research /usr/local/bin/
ENV RESEARCH_HOME=/var/lib/research RESEARCH_CACHE=/var/cache/research
VOLUME ["/var/lib/research", "/var/cache/research"]
USER 10001:10001
WORKDIR /var/lib/research
ENTRYPOINT ["tini", "--", "research"]
CMD ["work"]
