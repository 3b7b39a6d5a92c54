import json
import sys

from plotsignal.settings import Settings
from plotsignal.web.app import create_app
from tests.golden import ANSWERS, REQUESTS, observe

client = create_app(Settings(log_requests=False)).test_client()
for name in sys.argv[1:] or REQUESTS:
    (ANSWERS / f"{name}.json").write_text(json.dumps(observe(client, name), indent=1) + "\n", encoding="utf-8")
