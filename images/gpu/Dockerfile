# The CPU image, given as BASE, plus the CUDA toolkit. The driver comes from the host when the container starts.
ARG BASE
FROM ${BASE}

ARG CUDA_VERSION=13.0
ENV CUDA_HOME=/usr/local/cuda

COPY install/conda_forge.py install/cuda.sh /install/
RUN --mount=type=secret,id=ca /install/cuda.sh "${CUDA_VERSION}" "${CUDA_HOME}"

ENV PATH=${CUDA_HOME}/bin:${PATH} \
    CUDA_VERSION=${CUDA_VERSION} \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    NVIDIA_REQUIRE_CUDA="cuda>=${CUDA_VERSION}" \
    NVIDIA_VISIBLE_DEVICES=all
