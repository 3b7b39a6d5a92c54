import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "watch_model.py"


def test_the_daily_job_is_quiet_until_an_input_breaks(tmp_path, capsys):
    runpy.run_path(str(EXAMPLE))["watch"](tmp_path)
    *quiet, caught, _ = capsys.readouterr().out.splitlines()
    assert [line.split()[:3] for line in quiet] == [[str(day), "Jun", "null"] for day in range(10, 20)]
    assert caught.startswith("20 Jun  signal")
    page = (tmp_path / "flights-2013-06-20.html").read_text(encoding="utf-8")
    assert "In the input “distance”" in page
    assert "Since about 20 June 2013, 1" in page
