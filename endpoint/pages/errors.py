"""Errors as pages."""

from flask import Response, render_template
from werkzeug.exceptions import HTTPException


def error_page(error: HTTPException) -> Response:
    return Response(render_template("error.html", error=error), error.code, error.get_headers())
