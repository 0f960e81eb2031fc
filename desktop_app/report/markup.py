"""A report's pieces as HTML, for a browser or for the paper."""

import base64
from collections.abc import Sequence
from functools import cache

import jinja2

import resources
from desktop_app.report.pieces import Piece, Report


def web_page(report: Report) -> str:
    return _template().render(report=report, pieces=report.front, rest=report.rest, on_paper=False)


def paper_html(pieces: Sequence[Piece]) -> str:
    return _template().render(pieces=pieces, on_paper=True)


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resources.TEMPLATES), autoescape=True, trim_blocks=True
    )
    templates.filters["base64"] = lambda png: base64.b64encode(png).decode()
    return templates.get_template("report.html")
