"""Exports the routes' operations and pydantic schemas as OpenAPI 3.1."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from service.web.problems import MEDIA_TYPE, Problem
from service.web.routing import Content, Operation

INFO = {
    "title": "plotsignal",
    "version": "1.0.0",
    "description": "Says whether a scatter or residual plot shows structure.",
    "license": {"name": "MIT", "identifier": "MIT"},
}
ERRORS = {
    400: "The body cannot be read.",
    413: "The input is over a limit.",
    415: "The body is in a format that is not read.",
    422: "The input was read, but cannot be answered as asked.",
}
BODY_ERRORS = (400, 413, 415, 422)
REFERENCE = "#/components/schemas/{model}"


class Untitled(GenerateJsonSchema):
    """A title that only repeats the field's name is noise."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def export(operations: Sequence[Operation]) -> str:
    import yaml

    models: dict[tuple[type[BaseModel], JsonSchemaMode], None] = {(Problem, "serialization"): None}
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
    for operation in operations:
        summary, _, description = operation.doc.partition("\n\n")
        entry: dict[str, Any] = {"operationId": operation.name, "tags": [operation.tag], "summary": summary}
        if description:
            entry["description"] = description.replace("\n", " ")
        if found := parameters(operation):
            entry["parameters"] = found
        if operation.body:
            entry["requestBody"] = {"required": True, "content": content(operation.body, "validation")}
        errors = operation.errors if operation.errors is not None else BODY_ERRORS if operation.body else ()
        entry["responses"] = {
            "200": {"description": "The answer.", "content": content(operation.answer, "serialization")},
            **{str(status): {"$ref": f"#/components/responses/{status}"} for status in errors},
        }
        paths.setdefault(re.sub(r"<(\w+)>", r"{\1}", operation.path), {})[operation.method.lower()] = entry

    problem = content({MEDIA_TYPE: Problem}, "serialization")
    responses = {str(status): {"description": meaning, "content": problem} for status, meaning in ERRORS.items()}
    components = {"responses": responses, "schemas": definitions["$defs"]}

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    document = {"openapi": "3.1.0", "info": INFO, "paths": paths, "components": components}
    return yaml.dump(document, Dumper=Dumper, sort_keys=False, width=120)


def parameters(operation: Operation) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"<(\w+)>", operation.path)
    ]
    fields = operation.query.model_json_schema(schema_generator=Untitled)["properties"] if operation.query else {}
    for name, schema in fields.items():
        parameter = {"name": name, "in": "query", "description": schema.pop("description", "")}
        if schema.get("default", "") is None:
            # A query cannot spell null: the option is just left out.
            schema = schema["anyOf"][0]
        found.append(parameter | {"schema": schema} | ({"explode": False} if schema.get("type") == "array" else {}))
    return found
