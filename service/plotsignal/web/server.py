"""Runs the application under gunicorn."""

import gc
import os
import shutil
import sys
import tempfile
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from plotsignal.runtime import scratch_folder, use_one_malloc_arena
from plotsignal.settings import Settings

#: Threads beyond those of the admitted requests, so that the probes always find one.
SPARE_THREADS = 4
#: How long SIGTERM waits for the requests in flight.
GRACE_SECONDS = 45
#: A small request releases the GIL dozens of times, and beside a large one waits this long to get it back.
SWITCH_SECONDS = 0.001


class Server(BaseApplication):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        super().__init__()

    def load_config(self) -> None:
        host = f"[{self.settings.host}]" if ":" in self.settings.host else self.settings.host
        config = {
            "bind": f"{host}:{self.settings.port}",
            "workers": self.settings.workers,
            "worker_class": "plotsignal.web.worker.Worker",
            "logger_class": "plotsignal.web.worker.Logger",
            "threads": self.settings.max_requests + SPARE_THREADS,
            "worker_connections": self.settings.max_requests + 900,
            # Longer than the minute for which load balancers keep an idle connection.
            "keepalive": 75,
            "graceful_timeout": GRACE_SECONDS,
            "worker_tmp_dir": str(scratch_folder()),
            "control_socket_disable": True,
            "proc_name": "plotsignal",
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        # prometheus_client reads this on import, so the application is imported only later.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder = tempfile.mkdtemp(prefix="plotsignal-", dir=scratch_folder())
        master = os.getpid()
        try:
            self.prepare()
            super().run()
        finally:
            # Workers end by unwinding through here too.
            if os.getpid() == master:
                shutil.rmtree(folder, ignore_errors=True)

    def prepare(self) -> None:
        """Before the fork: a bad model stops the start here, and the workers inherit the code and compiled kernels."""
        # Nearly all that the imports make is kept, so collecting among it is time lost: a tenth of the start.
        gc.disable()
        from plotsignal.startup import choose_device, open_models, rehearse
        from plotsignal.web import app, logs  # noqa: F401

        use_one_malloc_arena()
        sys.setswitchinterval(SWITCH_SECONDS)
        device, reason = choose_device(self.settings)
        logs.write("info", f"The networks run on {device}. {reason}".strip())
        self.settings = self.settings.model_copy(update={"device": device})
        # With one thread onnxruntime starts no pool, and these sessions are gone before the fork.
        rehearse(open_models(self.settings.model_copy(update={"device": "cpu"}), threads=1))
        # The collector would otherwise walk, and so copy, the inherited pages in every worker.
        gc.freeze()
        # A million [x, y] pairs are a million lists. Collecting after every 700 took 40% of their reading.
        gc.set_threshold(100_000)
        gc.enable()

    def load(self) -> WSGIApplication:
        """Called in each worker, which accepts no connection until this returns."""
        from plotsignal.web.app import create_app

        return create_app(self.settings)
