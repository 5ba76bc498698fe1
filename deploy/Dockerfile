# From the repository's root:  docker build -f deploy/Dockerfile -t samo .
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir "uv>=0.8"
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/samo UV_NO_CACHE=1
# The dependencies come first, so that a change to samo does not install them again.
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --frozen --no-dev --all-extras --no-install-project
COPY alembic alembic
COPY examples examples
COPY metabase metabase
COPY service service
RUN uv sync --frozen --no-dev --all-extras --no-editable

FROM python:3.11-slim-bookworm
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp samo \
    && install -d --owner samo --mode 700 /data
COPY --from=build /opt/samo /opt/samo
ENV PATH=/opt/samo/bin:$PATH SAMO_HOME=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["tini", "--"]
CMD ["samo", "serve", "--host", "0.0.0.0"]
