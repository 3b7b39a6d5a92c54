"""The optional bearer token."""

import hashlib
import hmac

from flask import Flask, request

from plotsignal.errors import InputError
from plotsignal.web.observer import PROBES


class Unauthorized(InputError):
    status = 401


def require_token(app: Flask, token: str) -> None:
    # Digests have one length, so the comparison's time tells nothing of the token, not even that.
    expected = hashlib.sha256(token.strip().encode()).digest()

    @app.before_request
    def check() -> None:
        if PROBES.fullmatch(request.path):
            return
        scheme, _, given = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthorized("token_required", "This service needs a token. Send `Authorization: Bearer TOKEN`.")
        if not hmac.compare_digest(hashlib.sha256(given.strip().encode("latin-1")).digest(), expected):
            raise Unauthorized("invalid_token", "The bearer token is not the one that this service was started with.")
