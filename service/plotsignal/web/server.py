"""Runs the application under gunicorn."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication

from plotsignal.runtime import NoRoom, return_free_memory, scratch_folder, use_one_malloc_arena
from plotsignal.settings import BUNDLED, Settings

#: Threads beyond those of the admitted requests, so that the probes always find one.
SPARE_THREADS = 4
#: How long SIGTERM waits for the requests in flight.
GRACE_SECONDS = 45
#: A small request releases the GIL dozens of times, and beside a large one waits this long to get it back.
SWITCH_SECONDS = 0.001
CUDA_WORKERS = 2
#: The files that prometheus_client keeps for a worker, with room for the default number of monitors.
METRICS_FILES = {"counter": 3 * 2**17, "gauge_mostrecent": 3 * 2**17, "histogram": 2**16}


class Server(BaseApplication):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = Path(tempfile.mkdtemp(prefix="plotsignal-", dir=scratch_folder()))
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
            "worker_tmp_dir": str(self.folder.parent),
            "control_socket_disable": True,
            "proc_name": "plotsignal",
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        # prometheus_client reads this on import, so the application is imported only later.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(self.folder)
        master = os.getpid()
        # Until gunicorn installs its own handler.
        signal.signal(signal.SIGTERM, self.abandon_start)
        # A new worker has the master's handlers at first, and would lose the signal. It unblocks it in `load`.
        os.register_at_fork(
            before=partial(signal.pthread_sigmask, signal.SIG_BLOCK, [signal.SIGTERM]),
            after_in_parent=partial(signal.pthread_sigmask, signal.SIG_UNBLOCK, [signal.SIGTERM]),
        )
        try:
            self.prepare()
            super().run()
        finally:
            # Workers end by unwinding through here too.
            if os.getpid() == master:
                shutil.rmtree(self.folder, ignore_errors=True)

    def abandon_start(self, *signal_and_frame: object) -> None:
        """Exits directly, since an exception would be swallowed if it arose in one of the compiler's callbacks."""
        for child in multiprocessing.active_children():
            child.kill()
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)

    def prepare(self) -> None:
        """Before the fork: a bad model stops the start here, and the workers inherit the code and compiled kernels."""
        # Nearly all that the imports make is kept, so collecting among it is time lost: a tenth of the start.
        gc.disable()
        from plotsignal.rehearsal import load_kernels
        from plotsignal.startup import choose_device
        from plotsignal.web import app, logs  # noqa: F401

        use_one_malloc_arena()
        sys.setswitchinterval(SWITCH_SECONDS)
        device, reason = choose_device(self.settings)
        logs.write("info", f"The networks run on {device}. {reason}".strip())
        self.settings = on_device(self.settings, device)
        self.cfg.set("workers", self.settings.workers)
        load_kernels(self.settings, lambda: logs.write("info", "Compiling the kernels, which takes a minute, once."))
        # The collector would otherwise walk, and so copy, the inherited pages in every worker.
        gc.freeze()
        # A million [x, y] pairs are a million lists. Collecting after every 700 took 40% of their reading.
        gc.set_threshold(100_000)
        gc.enable()
        return_free_memory()

    def load(self) -> WSGIApplication:
        """Called in each worker, which accepts no connection until this returns. An error stops the service."""
        from plotsignal.startup import open_models
        from plotsignal.web.app import create_app

        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        reserve_metrics_files(self.folder)
        # The master has checked every model. The bundled ones cannot change, so the CPU opens each when it is needed.
        is_bundled = self.settings.model_dir == BUNDLED and self.settings.device == "cpu"
        app = create_app(self.settings, open_models(self.settings, self.settings.compute_threads, every=not is_bundled))
        return_free_memory()
        return app


def on_device(settings: Settings, device: str) -> Settings:
    """Each worker has its own CUDA context and an arena for each model, so a GPU gets few unless more are asked for."""
    is_capped = device == "cuda" and "workers" not in settings.model_fields_set
    workers = min(settings.workers, CUDA_WORKERS) if is_capped else settings.workers
    return settings.model_copy(update={"device": device, "workers": workers})


def reserve_metrics_files(folder: Path) -> None:
    """prometheus_client maps sparse files, and writing to a new page of one on a full disk is a SIGBUS."""
    try:
        for kind, size_bytes in METRICS_FILES.items():
            with (folder / f"{kind}_{os.getpid()}.db").open("ab") as file:
                file.write(bytes(max(size_bytes - file.tell(), 0)))
    except OSError as error:
        raise NoRoom(f"A worker cannot write its metrics in {folder.parent}: {error.strerror}.") from error
