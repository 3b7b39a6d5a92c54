"""Exports the routes' operations and pydantic schemas as OpenAPI 3.1."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from plotsignal.web.observer import PROBES
from plotsignal.web.problems import MEDIA_TYPE, Problem, ProtocolError
from plotsignal.web.routing import Content, Operation

INFO = {
    "title": "plotsignal",
    "version": "1.1.0",
    "description": "Says whether a scatter or residual plot shows structure.",
    "license": {"name": "MIT", "identifier": "MIT"},
}
ERRORS = {
    400: "The body cannot be read.",
    401: "The service has a token, and the request lacks it.",
    404: "There is no such model.",
    408: "The upload stalled.",
    413: "The input is over a limit.",
    415: "The body is in a format that is not read.",
    422: "The input was read, but cannot be answered as asked.",
    503: "The service is busy. `Retry-After` says when to come back.",
}
ERROR_HEADERS = {
    401: {"WWW-Authenticate": {"required": True, "schema": {"type": "string", "const": "Bearer"}}},
    503: {"Retry-After": {"description": "In seconds.", "required": True, "schema": {"type": "integer"}}},
}
BODY_ERRORS = (400, 408, 413, 415, 422)
#: The protocol's routes are about one model, so each of their parameters has an obvious value.
PATH_EXAMPLES = {"name": "plotsignal", "version": "1"}
REFERENCE = "#/components/schemas/{model}"


class Untitled(GenerateJsonSchema):
    """A title that only repeats the field's name is noise."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def export(operations: Sequence[Operation]) -> str:
    import yaml

    models: dict[tuple[type[BaseModel], JsonSchemaMode], None] = {
        (error, "serialization"): None for error in (Problem, ProtocolError)
    }
    for operation in operations:
        models |= {(model, "validation"): None for model in operation.body.values() if isinstance(model, type)}
        models |= {(model, "serialization"): None for model in operation.answer.values() if isinstance(model, type)}
    references, definitions = models_json_schema(list(models), ref_template=REFERENCE, schema_generator=Untitled)

    def content(types: Content, mode: JsonSchemaMode) -> dict[str, Any]:
        return {
            media_type: {"schema": references[schema, mode] if isinstance(schema, type) else schema}
            for media_type, schema in types.items()
        }

    paths: dict[str, dict[str, Any]] = {}
    responses: dict[str, Any] = {}

    def error_response(status: int, protocol: bool) -> dict[str, str]:
        name = f"protocol-{status}" if protocol else str(status)
        form: Content = {"application/json": ProtocolError} if protocol else {MEDIA_TYPE: Problem}
        responses[name] = {"description": ERRORS[status], "content": content(form, "serialization")}
        if status in ERROR_HEADERS:
            responses[name]["headers"] = ERROR_HEADERS[status]
        return {"$ref": f"#/components/responses/{name}"}

    for operation in operations:
        summary, _, description = operation.doc.partition("\n\n")
        entry: dict[str, Any] = {"operationId": operation.name, "tags": [operation.tag], "summary": summary}
        if description:
            entry["description"] = description.replace("\n", " ")
        if found := parameters(operation):
            entry["parameters"] = found
        if operation.body:
            entry["requestBody"] = {"required": True, "content": content(operation.body, "validation")}
        if not PROBES.fullmatch(operation.path):
            entry["security"] = [{}, {"token": []}]
        entry["responses"] = {
            "200": {"description": "The answer.", "content": content(operation.answer, "serialization")},
            **{str(status): error_response(status, operation.path.startswith("/v2")) for status in errors(operation)},
        }
        paths.setdefault(re.sub(r"<(\w+)>", r"{\1}", operation.path), {})[operation.method.lower()] = entry

    token = {"type": "http", "scheme": "bearer", "description": "Needed where PLOTSIGNAL_TOKEN is set."}
    # Client generators name a class after its title, and drop schemas that share one. The keys are unique.
    schemas = definitions["$defs"]
    for schema in schemas.values():
        schema.pop("title", None)
    components = {"securitySchemes": {"token": token}, "responses": responses, "schemas": schemas}
    document = {"openapi": "3.1.0", "info": INFO, "paths": paths, "components": components}
    # Through JSON, so that no object is shared and written as a YAML alias.
    return yaml.safe_dump(json.loads(json.dumps(document)), sort_keys=False, width=120)


def errors(operation: Operation) -> list[int]:
    own = operation.errors if operation.errors is not None else BODY_ERRORS if operation.body else ()
    unknown = (404,) if "<" in operation.path else ()
    return sorted({*own, *unknown, *(() if PROBES.fullmatch(operation.path) else (401, 503))})


def parameters(operation: Operation) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}, "example": PATH_EXAMPLES[name]}
        for name in re.findall(r"<(\w+)>", operation.path)
    ]
    fields = operation.query.model_json_schema(schema_generator=Untitled)["properties"] if operation.query else {}
    for name, schema in fields.items():
        parameter = {"name": name, "in": "query", "description": schema.pop("description", "")}
        # Generated clients send every default that a schema states, which would contradict an option in the body.
        if (default := schema.pop("default", [])) is None:
            # A query cannot spell null: the option is just left out.
            types = [choice for choice in schema["anyOf"] if choice != {"type": "null"}]
            schema = types[0] if len(types) == 1 else {"anyOf": types}
        elif default != []:
            parameter["description"] += f" The default is `{str(default).lower()}`."
        found.append(parameter | {"schema": schema} | ({"explode": False} if schema.get("type") == "array" else {}))
    return found
