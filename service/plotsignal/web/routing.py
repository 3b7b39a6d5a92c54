"""Declares a route and its OpenAPI description in one place."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from flask import Blueprint, Response, current_app
from pydantic import BaseModel

from plotsignal.api import Classifier
from plotsignal.web.admission import Busy
from plotsignal.web.exchange import current
from plotsignal.web.problems import problem

#: From media type to schema, as a pydantic model or as plain JSON Schema.
Content = Mapping[str, type[BaseModel] | dict[str, Any]]
View = Callable[..., BaseModel | Response]


@dataclass(frozen=True, eq=False)
class Operation:
    method: str
    path: str
    name: str
    tag: str
    #: The view's docstring: a summary, then perhaps a description.
    doc: str
    answer: Content
    query: type[BaseModel] | None = None
    body: Content = field(default_factory=dict)
    #: The statuses of its problems, or None for those that go with having a body or not.
    errors: tuple[int, ...] | None = None


class Routes:
    """A blueprint that remembers its operations. A view returns a pydantic model, sent as JSON, or a `Response`."""

    def __init__(self, name: str) -> None:
        self.blueprint = Blueprint(name, __name__)
        self.operations: list[Operation] = []

    def route(
        self, method: str, path: str, answer: type[BaseModel] | Content, name: str | None = None, **description: Any
    ) -> Callable[[View], View]:
        """`description` holds the optional fields of `Operation`. A view's second route needs a `name`."""
        content = answer if isinstance(answer, Mapping) else {"application/json": answer}

        def declare(view: View) -> View:
            @wraps(view)
            def respond(**arguments: str) -> Response:
                current.get().route = path
                try:
                    result = view(**arguments)
                except Busy as busy:
                    return problem(503, "busy", busy.detail)
                return json_response(result) if isinstance(result, BaseModel) else result

            endpoint = name or view.__name__
            self.blueprint.add_url_rule(path, endpoint, respond, methods=[method])
            doc = inspect.getdoc(view) or ""
            self.operations.append(Operation(method, path, endpoint, self.blueprint.name, doc, content, **description))
            return view

        return declare


def context() -> Classifier:
    """What the routes of one application share."""
    return current_app.extensions["plotsignal"]


def json_response(model: BaseModel) -> Response:
    # The line break keeps a shell's prompt off the end of curl's output.
    return Response(model.model_dump_json() + "\n", content_type="application/json")
