FROM python:3.12-slim AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY model_store model_store
COPY service service
RUN python -m venv /opt/plotsignal && /opt/plotsignal/bin/pip install --no-cache-dir .

# Runs with `docker run --read-only`: the compiled kernels and gunicorn's heartbeat go to /dev/shm.
FROM python:3.12-slim AS cpu
COPY --from=build /opt/plotsignal /opt/plotsignal
ENV PATH=/opt/plotsignal/bin:$PATH \
    PLOTSIGNAL_HOST=0.0.0.0 \
    PLOTSIGNAL_PORT=8000
USER 10001:10001
EXPOSE 8000
# The start period covers compiling the kernels.
HEALTHCHECK --interval=15s --timeout=5s --start-period=120s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:%s/health/ready' % os.environ['PLOTSIGNAL_PORT'], timeout=4)"]
ENTRYPOINT ["plotsignal"]
CMD ["serve"]
