ARG BASE
FROM ${BASE} AS runtime
ARG PYTHON
ENV PYTHON=${PYTHON}
COPY requirements/runtime.txt /install/

FROM runtime AS test
ARG JOBS PROMPT
ENV JOBS=${JOBS} PROMPT=${PROMPT}
COPY --from=requirements test.txt /install/
