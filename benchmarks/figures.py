"""Redraws the pictures in docs/img: python -m benchmarks.figures"""

import io

import numpy as np
from PIL import Image

from benchmarks.bodies import as_json
from benchmarks.serving import CHECKOUT, serve
from benchmarks.timing import Client

FOLDER = CHECKOUT / "docs/img"


def save(image: Image.Image, name: str) -> None:
    """With a palette, at a third of the size."""
    image.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2).save(FOLDER / name, optimize=True)


def gallery(deliveries: bytes) -> list[tuple[str, bytes]]:
    rng = np.random.default_rng(0)
    angles, x, noise = rng.uniform(0, 2 * np.pi, 200_000), rng.uniform(0, 10, 200_000), rng.normal(size=(2, 200_000))
    ring = np.array([np.cos(angles), np.sin(angles)]) + 0.15 * noise
    corners = np.array([[0, 4, 2], [0, 1, 4]])[:, rng.integers(3, size=600)] + 0.6 * noise[:, :600]
    return [
        ("design=hexbin", as_json(np.array([x, noise[0] * (1 + x / 3)]), ("fitted", "residuals"))),
        ("design=heatmap", as_json(ring[:, :5000])),
        ("design=contour", as_json(corners)),
        ("design=scagnostics", as_json(ring[:, :150])),
        ("x=zone", deliveries),
        ("kind=qq", as_json(rng.gamma(3, size=(1, 120)), ("y",))),
    ]


def main() -> None:
    deliveries = (CHECKOUT / "examples/deliveries.csv").read_bytes()
    with serve() as server:
        client = Client(server)

        def picture(path: str, body: bytes) -> Image.Image:
            return Image.open(io.BytesIO(client.send(path, body)))

        save(picture("/v1/plot", deliveries), "deliveries.png")
        save(picture("/v1/lineup?format=png&seed=1", deliveries), "lineup.png")
        tiles = [np.asarray(picture(f"/v1/plot?{query}", body)) for query, body in gallery(deliveries)]
    sheet = Image.fromarray(np.vstack([np.hstack(tiles[first : first + 2]) for first in range(0, len(tiles), 2)]))
    save(sheet.resize((sheet.width * 2 // 3, sheet.height * 2 // 3), Image.Resampling.LANCZOS), "designs.png")


if __name__ == "__main__":
    main()
