import runpy
from pathlib import Path

from PIL import Image

EXAMPLE = Path(__file__).parents[1] / "examples" / "watch_model.py"


def test_the_model_is_quiet_until_a_segment_drifts(server, tmp_path, capsys):
    runpy.run_path(str(EXAMPLE))["watch"](server.url, tmp_path / "drift.png")
    *quiet, caught, _ = capsys.readouterr().out.splitlines()
    assert quiet == [f"hour {hour}: quiet {{'signal': 0, 'null': 5, 'error': 0}}" for hour in range(1, 6)]
    assert caught.startswith("hour 6: signal in Premium {'signal': 1, 'null': 4, 'error': 0}")
    with Image.open(tmp_path / "drift.png") as picture:
        assert picture.format == "PNG"
