"""PDF and SVG, drawn by a process of their own.

A few bytes of either can ask for hours of drawing, neither library can be interrupted, and PDFium is not thread-safe.
"""

import subprocess
import sys

from plotsignal import cost
from plotsignal.errors import TooLarge, Unreadable
from plotsignal.readers.images import rasterise
from plotsignal.readers.images.rasterise import CPU_SECONDS, DAMAGED, MEMORY_BYTES, MOST_PIXELS, TOO_LARGE

#: On a busy machine the clock runs faster than the process' own time.
WALL_SECONDS = 6 * CPU_SECONDS


def to_raster(data: bytes, name: str, max_pixels: int) -> bytes:
    """A raster image file that shows the PDF or SVG. A PDF's pages stand side by side, as the panels of a sheet."""
    cost.expect(pixels=MOST_PIXELS)
    command = [sys.executable, "-P", "-X", "utf8", rasterise.__file__, name, str(max_pixels)]
    reason = f"it takes more than {CPU_SECONDS} seconds or {MEMORY_BYTES >> 20:,} MiB"
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=WALL_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise too_large(name, reason) from error
    if done.returncode == 0:
        return done.stdout
    told = done.stdout[:200].decode(errors="replace").strip().rstrip(".")
    if done.returncode == DAMAGED:
        raise Unreadable(
            "unreadable_image",
            f"The {name} of {len(data):,} bytes cannot be drawn: {told}. "
            "Send the whole file unchanged; with curl, use --data-binary or -F.",
        )
    if done.returncode == TOO_LARGE or done.returncode < 0:
        # A signal ends the process at its limits.
        raise too_large(name, reason if done.returncode < 0 else told)
    raise RuntimeError(f"Drawing a {name} failed: {done.stderr.decode(errors='replace')}")


def too_large(name: str, reason: str) -> TooLarge:
    return TooLarge("image_too_large", f"The {name} is too large to draw: {reason}. Export the plot alone, as a PNG.")
