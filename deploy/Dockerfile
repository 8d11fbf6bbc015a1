# Build it from the repository's root: docker build -f deploy/Dockerfile -t humanness .
FROM python:3.11-slim-bookworm AS install
WORKDIR /source
RUN python -m venv /opt/humanness
COPY requirements.txt .
RUN /opt/humanness/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
# The extras' versions are pinned among the tests' requirements.
RUN /opt/humanness/bin/pip install --no-cache-dir -c requirements.txt -c requirements-dev.txt ".[server,onnx]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home humanness && install -d -o humanness -m 700 /data
COPY --from=install /opt/humanness /opt/humanness
ENV PATH=/opt/humanness/bin:$PATH HUMANNESS_DATA=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["humanness"]
CMD ["serve", "--host", "0.0.0.0"]
