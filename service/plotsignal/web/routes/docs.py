"""`/docs`: Swagger UI over `/openapi.yaml`, from the files that flask-swagger-ui bundles."""

from importlib.util import find_spec
from pathlib import Path

from flask import Blueprint, Response, abort, send_from_directory

blueprint = Blueprint("docs", __name__)

ASSETS = ("swagger-ui.css", "swagger-ui-bundle.js", "favicon-32x32.png")
# The addresses are relative, so the page also works under a proxy's prefix.
PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>plotsignal</title>
<link rel="stylesheet" href="docs/swagger-ui.css">
<link rel="icon" href="docs/favicon-32x32.png">
<div id="api"></div>
<script src="docs/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "openapi.yaml", dom_id: "#api", validatorUrl: null, tryItOutEnabled: true})</script>
</html>
"""
POLICY = "default-src 'self' 'unsafe-inline' data: blob:"


@blueprint.get("/docs")
def page() -> Response:
    return Response(PAGE, headers={"Content-Security-Policy": POLICY}, mimetype="text/html")


@blueprint.get("/docs/<name>")
def asset(name: str) -> Response:
    package = find_spec("flask_swagger_ui")
    if name not in ASSETS or not package or not package.origin:
        abort(404)
    return send_from_directory(Path(package.origin).with_name("dist"), name)
