# The same toolchain as the CPU image's, for linux/arm64. What only ARM needs goes here.
ARG BASE=debian:12-slim
FROM ${BASE}

COPY install/apt.sh install/toolchain.sh /install/
RUN /install/toolchain.sh

ENV LANG=C.UTF-8
