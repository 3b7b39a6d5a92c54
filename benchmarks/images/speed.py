"""Times requests for a set's single plots on a real one-worker server, in decodes of the same PNG.

python -m benchmarks.images.speed FOLDER
"""

import argparse
import io
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.images.samples import read_samples
from benchmarks.serving import serve

ROUNDS, MOST_IMAGES = 5, 150


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    samples = [row for row in read_samples(parser.parse_args().folder) if row.panels == 1 and row.file.suffix == ".png"]
    timings = defaultdict(list)
    with serve() as server:
        connection = server.connect()
        for sample in samples[:: -(-len(samples) // MOST_IMAGES)]:
            data, clock = sample.file.read_bytes(), np.empty((ROUNDS, 3))
            for row in clock:
                row[0] = time.perf_counter()
                connection.request("POST", f"/v1/classify?kind={sample.kind}", data)
                response = connection.getresponse()
                response.read()
                row[1] = time.perf_counter()
                image = Image.open(io.BytesIO(data))
                image.convert("RGB")
                row[2] = time.perf_counter()
            if response.status == 200:
                group = "Palette" if image.mode == "P" else "Over a megapixel" if np.prod(image.size) > 1e6 else "Usual"
                for name in ("All", group):
                    timings[name].append(1000 * np.median(np.diff(clock), axis=0))
    print("| PNGs | Images | Request, ms | Decode, ms | Decodes, median | Decodes, ninth decile |\n" + "|---" * 6 + "|")
    for name, rows in sorted(timings.items()):
        request, decode = np.transpose(rows)
        figures = [np.median(request), np.median(decode), *np.quantile(request / decode, [0.5, 0.9])]
        print(f"| {name} | {len(rows)} |", " | ".join(f"{figure:.1f}" for figure in figures), "|")


if __name__ == "__main__":
    main()
