# From the top of the checkout: docker build -f deploy/Dockerfile -t fluxbot .
FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /src
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/fluxbot uv sync --frozen --no-dev --no-editable --compile-bytecode

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home fluxbot \
    && install -d -m 700 -o fluxbot -g fluxbot /data /backup
COPY --from=build /opt/fluxbot /opt/fluxbot
ENV PATH=/opt/fluxbot/bin:$PATH FLUX_DATA_DIR=/data MPLCONFIGDIR=/tmp/matplotlib
USER fluxbot
VOLUME /data
ENTRYPOINT ["fluxbot"]
