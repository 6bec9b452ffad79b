ARG BASE
FROM ${BASE}
COPY packages.txt /install/
