FROM python:3.12-slim AS build
WORKDIR /src
COPY pyproject.toml README.md LICENSE ./
COPY model_store model_store
COPY service service
RUN python -m venv /opt/plotsignal \
    && /opt/plotsignal/bin/pip install --no-cache-dir . \
    && /opt/plotsignal/bin/plotsignal compile

# The two builds of onnxruntime overwrite each other. The extras bring CUDA and cuDNN, so the host needs only a driver.
FROM build AS build-gpu
RUN /opt/plotsignal/bin/pip uninstall --yes onnxruntime \
    && /opt/plotsignal/bin/pip install --no-cache-dir "onnxruntime-gpu[cuda,cudnn]==1.32.0"

# Runs with `docker run --read-only`: metrics and gunicorn's heartbeat go to /dev/shm.
FROM python:3.12-slim AS base
ENV PATH=/opt/plotsignal/bin:$PATH \
    PLOTSIGNAL_HOST=0.0.0.0 \
    PLOTSIGNAL_PORT=8000
USER 10001:10001
EXPOSE 8000
# The start period covers compiling the kernels again, on a processor that is unlike the builder's.
HEALTHCHECK --interval=15s --timeout=10s --start-period=300s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PLOTSIGNAL_PORT'])); c.request('GET', '/health/ready'); assert c.getresponse().status == 200"]
# Process 1 loses a signal that comes before its handler is installed. A blocked one waits until plotsignal unblocks it.
ENTRYPOINT ["env", "--block-signal=TERM", "plotsignal"]
CMD ["serve"]

FROM base AS gpu
COPY --from=build-gpu /opt/plotsignal /opt/plotsignal
ENV PLOTSIGNAL_DEVICE=cuda \
    NVIDIA_VISIBLE_DEVICES=all \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

# Last, so that it is the default target.
FROM base AS cpu
COPY --from=build /opt/plotsignal /opt/plotsignal
