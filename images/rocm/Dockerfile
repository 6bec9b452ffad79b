# The CPU image, given as BASE, plus Debian's HIP compiler and runtime for AMD GPUs.
ARG BASE
FROM ${BASE}

COPY install/apt.sh /install/
RUN /install/apt.sh hipcc

ENV HIP_PLATFORM=amd
