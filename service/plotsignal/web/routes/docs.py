"""`/docs`: Swagger UI over `/openapi.yaml`, from the files that flask-swagger-ui bundles."""

from importlib.resources import files

from flask import Blueprint, Response

blueprint = Blueprint("docs", __name__, str(files("flask_swagger_ui") / "dist"), static_url_path="/docs")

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
