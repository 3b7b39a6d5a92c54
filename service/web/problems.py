"""Renders every error as `application/problem+json` (RFC 9457)."""

from http import HTTPStatus

from flask import Flask, Response, current_app, request
from pydantic import BaseModel, Field
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from service.errors import InputError
from service.inputs.wording import quoted
from service.web.routing import json_response

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    """Why there is no answer."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="A stable name for programs, such as `too_few_points`.")
    detail: str = Field(description="What arrived, and what to change.")

    @classmethod
    def of(cls, status: int, code: str, detail: str) -> "Problem":
        return cls(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)


def problem(status: int, code: str, detail: str) -> Response:
    return json_response(Problem.of(status, code, detail), status, MEDIA_TYPE)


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
    def other_refusal(error: HTTPException) -> Response:
        return problem(error.code or 400, error.name.lower().replace(" ", "_"), error.description or error.name)

    @app.errorhandler(Exception)
    def fault(error: Exception) -> Response:
        current_app.logger.error("%s %s failed", request.method, request.url_rule, exc_info=error)
        return problem(500, "internal_error", "The service failed on this request. Its log has the cause.")
