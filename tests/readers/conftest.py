import json

import pytest

from plotsignal.errors import InputError
from plotsignal.options import Options, parse_options
from plotsignal.readers.documents import read_document
from plotsignal.readers.plots import read_plot
from plotsignal.settings import Limits


@pytest.fixture
def read():
    """From bytes, text or a JSON value to its plot."""

    def read(body, limits=None, **query):
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        limits = Limits(**limits or {})
        document = read_document(text.encode() if isinstance(text, str) else text, limits)
        return read_plot(document, parse_options(Options, query, document.fields), limits, models=None)

    return read


@pytest.fixture
def refusal(read):
    def refusal(body, **query):
        with pytest.raises(InputError) as caught:
            read(body, **query)
        return caught.value

    return refusal
