import gzip
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from PIL import Image

from plotsignal.settings import Settings
from plotsignal.web.admission import LIGHT_BYTES, Admission, Busy, Lane, Ticket, hold


def test_a_lane_serves_in_order_of_arrival(eventually):
    lane, served = Lane(1), []
    assert lane.enter(1)
    assert not lane.enter(0.01)

    def wait(number):
        assert lane.enter(60)
        served.append(number)
        lane.leave()

    threads = [threading.Thread(target=wait, args=[number]) for number in range(5)]
    for number, thread in enumerate(threads):
        thread.start()
        eventually(lambda number=number: len(lane._waiting) > number)
    lane.leave()
    wait(5)
    assert served == list(range(6))


def test_only_bytes_that_have_arrived_are_held():
    largest = 10 * LIGHT_BYTES
    admission = Admission(Settings(max_body_bytes=largest))
    with Ticket(admission):
        hold(100, largest)
        with Ticket(admission):
            hold(largest, largest)
            with Ticket(admission):
                hold(0, largest - 100)
                with pytest.raises(Busy):
                    hold(largest, 0)
    assert admission.free_bytes == 2 * largest


def blank_png(side):
    Image.new("1", (side, side)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def parquet(rows):
    pl.DataFrame({"x": [1, 2] * (rows // 2), "y": [1, 3] * (rows // 2)}).write_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("body", "waits"),
    [
        (b"x,y\n1,2\n", False),
        (gzip.compress(b"x,y\n1,2\n"), False),
        (blank_png(300), False),
        (b"x,y\n" + b"1,2\n" * LIGHT_BYTES, True),
        (gzip.compress(b"x,y\n" + b"1,2\n" * LIGHT_BYTES), True),
        (gzip.compress(b"x,y\n") + gzip.compress(b"1,2\n" * LIGHT_BYTES), True),
        (blank_png(5000), True),
        (parquet(300), False),
        (parquet(100_000), True),
    ],
    ids=range(9),
)
def test_only_heavy_requests_wait_behind_a_heavy_one(client, body, waits):
    admission = Admission(Settings(queue_seconds=0.01))
    assert admission.heavy.enter(1)
    for data in (body, {"file": (io.BytesIO(body), "name")}):
        with Ticket(admission):
            response = client.post("/v1/classify", data=data)
        response.request.input_stream.close()
        assert (response.status_code == 503) == waits
        assert ("Retry-After" in response.headers) == waits


def test_answers_do_not_depend_on_their_neighbours(server, bodies):
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda body: server.send("/v1/classify", body), [*bodies.values()] * 32))
    assert answers == [server.send("/v1/classify", body) for body in bodies.values()] * 32
    assert answers[0][0] == 200
