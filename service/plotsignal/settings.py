"""Settings. Each is also an environment variable: `max_points` is `PLOTSIGNAL_MAX_POINTS`."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from plotsignal.runtime import available_cpus

#: The models that ship. A wheel holds them inside the package, and a checkout at its top level.
BUNDLED = Path(__file__).with_name("model_store")
if not BUNDLED.is_dir():
    BUNDLED = Path(__file__).parents[2] / "model_store"


class Limits(BaseModel):
    """What one request may hold."""

    min_points: int = Field(default=10, ge=10, description="The fewest points that get a verdict.")
    max_points: int = Field(default=2_000_000, gt=0, description="The most rows of a table.")
    max_columns: int = Field(default=10_000, gt=0, description="The most columns of a table.")
    max_body_bytes: int = Field(
        default=128 * 2**20, gt=0, description="The largest body, both as sent and once inflated."
    )
    max_json_values: int = Field(
        default=8_000_000, gt=0, description="The most values in a JSON body, counted before parsing."
    )
    max_batch_plots: int = Field(default=1000, gt=0, description="The most plots of a batch.")
    max_batch_points: int = Field(
        default=50_000_000, gt=0, description="The most points of a batch, over all its plots and their references."
    )
    max_pixels: int = Field(default=40_000_000, gt=0, description="The largest image.")


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="PLOTSIGNAL_", env_ignore_empty=True)

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on.")
    workers: int = Field(default_factory=available_cpus, gt=0, description="Processes; one for each CPU of the quota.")
    max_requests: int = Field(default=64, gt=0, description="Requests that one worker holds at a time.")
    queue_seconds: float = Field(default=10, gt=0, description="How long a request may wait for its turn.")
    upload_seconds: float = Field(default=10, gt=0, description="How long an upload may stall.")
    token: SecretStr | None = Field(default=None, description="The bearer token that callers must send.")
    log_requests: bool = Field(default=True, description="Whether each request gets a line in the log.")
    max_monitors: int = Field(default=200, ge=0, description="The most monitor labels that get metrics.")
    device: Literal["auto", "cpu", "cuda"] = Field(default="auto", description="Where the networks run.")
    model_dir: Path = Field(default=BUNDLED, description="The folder of model folders.")

    @property
    def compute_threads(self) -> int:
        """Each worker's share of the CPUs, for the thread pools of onnxruntime and polars."""
        return max(1, available_cpus() // self.workers)
