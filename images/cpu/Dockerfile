# A C++ and Python toolchain for x86-64. The GPU and ROCm images build on this one.
ARG BASE=debian:12-slim
FROM ${BASE}

COPY install/apt.sh install/toolchain.sh /install/
RUN /install/toolchain.sh

ENV LANG=C.UTF-8
