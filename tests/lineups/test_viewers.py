"""The routes that count people's picks."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint


def p_value(client, **counts):
    return client.post("/v1/lineup/p-value", json=counts).json["p_value"]


@pytest.mark.parametrize(("viewers", "hits", "size"), [(1, 1, 20), (11, 0, 20), (11, 4, 20), (500, 90, 12)])
def test_p_values_match_scipy(client, viewers, hits, size):
    counts = {"evaluations": viewers, "detections": hits, "size": size}
    assert p_value(client, **counts) == pytest.approx(stats.binom.sf(hits - 1, viewers, 1 / size), rel=1e-9)
    expected = stats.betabinom.pmf(np.arange(hits, viewers + 1), viewers, 0.3, 0.3 * (size - 1)).sum()
    assert p_value(client, **counts, dirichlet_alpha=0.3) == pytest.approx(expected, rel=1e-9)


def test_a_share_of_a_detection_counts_in_part(client):
    two, three, between = (p_value(client, evaluations=5, detections=hits) for hits in (2, 3, 2.25))
    assert between == pytest.approx(0.75 * two + 0.25 * three)


@pytest.mark.parametrize(
    "counts", [{"evaluations": 3, "detections": 4}, {"evaluations": 3}, {"evaluations": [3], "detections": [1]}]
)
def test_impossible_counts_are_refused(client, counts):
    assert client.post("/v1/lineup/p-value", json=counts).status_code == 422


def power(client, viewers=40, **detections):
    rows = [
        {"design": design, "lineup": k, "evaluations": viewers, "detections": hits}
        for design, column in detections.items()
        for k, hits in enumerate(column)
    ]
    return client.post("/v1/lineup/power", json={"counts": rows}).json


def test_shared_lineups_give_the_paired_t_test(client):
    dots, hexagons = [38, 20, 9, 30, 35, 12], [20, 22, 1, 10, 30, 2]
    answer = power(client, hexagons=hexagons, dots=dots)
    expected = stats.ttest_rel(np.divide(dots, 40), np.divide(hexagons, 40))
    (difference,) = answer["differences"]
    assert difference["designs"] == ["dots", "hexagons"]
    assert difference["p_value"] == pytest.approx(expected.pvalue)
    assert difference["interval"] == pytest.approx(expected.confidence_interval())
    assert answer["designs"][0]["power"] == pytest.approx(0.6)


def test_lineups_of_unlike_difficulty_widen_the_interval(client):
    alike, unlike = (power(client, dots=hits)["designs"][0]["interval"] for hits in ([20] * 8, [2, 38] * 4))
    assert np.ptp(unlike) > 4 * np.ptp(alike)


def test_one_lineup_gives_the_binomial_interval_and_a_warning(client):
    answer = power(client, dots=[12], boxes=[0])
    assert answer["designs"][0]["interval"] == pytest.approx(proportion_confint(12, 40, method="beta"))
    assert answer["differences"][0]["p_value"] < 0.01
    assert answer["warnings"][0]["code"] == "single_lineup"


def test_rows_of_single_viewers_add_up(client):
    rows = "Design;Lineup;Evaluations;Detections\n" + "dots;0;1;1\ndots;0;1;0\n\ndots;1;2;2\n"
    assert client.post("/v1/lineup/power", data=rows).json == power(client, 2, dots=[1, 2])
    assert "row 4" in client.post("/v1/lineup/power", data=rows + "dots;1;2;3\n").json["detail"]
