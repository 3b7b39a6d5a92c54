"""Renders every error as `application/problem+json` (RFC 9457), or under /v2 in that protocol's own form."""

from http import HTTPStatus

from flask import Flask, Response, request
from pydantic import BaseModel, Field
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from plotsignal.errors import InputError
from plotsignal.web import logs
from plotsignal.web.admission import RETRY_AFTER_SECONDS
from plotsignal.web.exchange import current
from plotsignal.wording import quoted

MEDIA_TYPE = "application/problem+json"
#: Python 3.13 renamed two of them, and an answer should not depend on the interpreter.
TITLES = {int(it): it.phrase for it in HTTPStatus} | {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_AFTER_SECONDS)}}


class Problem(BaseModel):
    """Why there is no answer."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="A stable name for programs, such as `too_few_points`.")
    detail: str = Field(description="What arrived, and what to change.")


class ProtocolError(BaseModel):
    """Why there is no answer, in the Open Inference Protocol."""

    error: str = Field(description="The code, a colon, and the detail.")


def render(status: int, code: str, detail: str, protocol: bool) -> tuple[bytes, dict[str, str]]:
    """The body and the headers."""
    # A detail may quote half of a surrogate pair, which has no UTF-8.
    detail = detail.encode(errors="backslashreplace").decode()
    problem = Problem(title=TITLES[status], status=status, code=code, detail=detail)
    error = ProtocolError(error=f"{code}: {detail}") if protocol else problem
    headers = {"Content-Type": "application/json" if protocol else MEDIA_TYPE, **HEADERS.get(status, {})}
    return f"{error.model_dump_json()}\n".encode(), headers


def problem(status: int, code: str, detail: str) -> Response:
    exchange = current.get()
    exchange.code = code
    exchange.route = request.url_rule.rule if request.url_rule else exchange.route
    body, headers = render(status, code, detail, request.path.startswith("/v2"))
    return Response(body, status, headers)


def raw_problem(status: int, code: str, detail: str, protocol: bool, request_id: str) -> bytes:
    """The whole HTTP response to a request that never reaches Flask."""
    body, headers = render(status, code, detail, protocol)
    headers |= {"Content-Length": str(len(body)), "Connection": "close", "X-Request-Id": request_id}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} {TITLES[status]}\r\n{lines}\r\n".encode() + body


def register(app: Flask) -> None:
    @app.errorhandler(InputError)
    def refused(error: InputError) -> Response:
        return problem(error.status, error.code, error.detail)

    @app.errorhandler(NotFound)
    def not_found(error: NotFound) -> Response:
        return problem(404, "not_found", f"There is no route {quoted(request.path)}. /openapi.yaml lists the routes.")

    @app.errorhandler(MethodNotAllowed)
    def wrong_method(error: MethodNotAllowed) -> Response:
        allowed = ", ".join(sorted(error.valid_methods or ()))
        response = problem(405, "method_not_allowed", f"{quoted(request.path)} takes {allowed}, not {request.method}.")
        response.headers["Allow"] = allowed
        return response

    @app.errorhandler(HTTPException)
    def other_http_error(error: HTTPException) -> Response:
        return problem(error.code or 400, error.name.lower().replace(" ", "_"), error.description or error.name)

    @app.errorhandler(Exception)
    def fault(error: Exception) -> Response:
        logs.fault(error, current.get().request_id)
        return problem(500, "internal_error", "The service failed on this request. Its log has the cause.")
