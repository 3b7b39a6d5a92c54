import json

import pytest

from service.errors import InputError
from service.inputs.documents import read_document
from service.inputs.plots import read_plot
from service.options import Options, parse_options
from service.settings import Limits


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
