"""Runs the application under gunicorn."""

import gc

from flask import Flask
from gunicorn.app.base import BaseApplication

from service.runtime import scratch_folder
from service.settings import Settings
from service.startup import open_models, rehearse
from service.web.app import create_app


class Server(BaseApplication):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        super().__init__()

    def load_config(self) -> None:
        host = f"[{self.settings.host}]" if ":" in self.settings.host else self.settings.host
        config = {
            "bind": f"{host}:{self.settings.port}",
            "workers": self.settings.workers,
            "worker_class": "service.web.worker.Worker",
            "threads": self.settings.threads,
            # Longer than the minute for which load balancers keep an idle connection.
            "keepalive": 75,
            "worker_tmp_dir": str(scratch_folder()),
            "control_socket_disable": True,
            "proc_name": "plotsignal",
        }
        for name, value in config.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        # Before the fork: a bad model stops the start here, and the kernels are compiled once, for every
        # worker to inherit. With one thread onnxruntime starts no pool, and these sessions are gone before the fork.
        rehearse(open_models(self.settings, threads=1))
        gc.collect()
        # The collector would otherwise walk, and so copy, the inherited pages in every worker.
        gc.freeze()
        # A million [x, y] pairs are a million lists. Collecting after every 700 took 40% of their reading.
        gc.set_threshold(100_000)
        super().run()

    def load(self) -> Flask:
        """Called in each worker, which accepts no connection until this returns."""
        return create_app(self.settings)
