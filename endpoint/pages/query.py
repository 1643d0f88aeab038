"""The query editor."""

import re

from flask import render_template, request
from werkzeug.exceptions import NotFound

from ...kg.browse_sparql import deals_query
from ...ontology.terms import prefixes
from ..context import snapshot
from ..examples import examples
from .filters import DealForm
from .paging import whole_number


def query() -> str:
    """Opens with the text of `query`, else the deal filter if `show=deals`, else an example."""
    declared, chosen = prefixes(snapshot().base), None
    if request.args.get("show") == "deals":
        form = DealForm.submitted().checked()
        text = deals_query(snapshot(), form.wanted, form.sort)
    elif not (text := request.args.get("query", "")):
        chosen = whole_number("example", 1) or 1
        if chosen > len(examples()):
            raise NotFound(f"There are only {len(examples())} examples.")
        text = examples()[chosen - 1].query
    return render_template(
        "query.html",
        text=_declaring(text, declared),
        examples=examples(),
        chosen=chosen,
        prefixes=declared,
        base=snapshot().base,
    )


def _declaring(text: str, declared: dict[str, str]) -> str:
    """The endpoint needs no PREFIX lines, but the editor would flag their absence."""
    missing = set(re.findall(r"\b([a-z]+):", text)) - set(re.findall(r"(?i)\bPREFIX\s+(\w+):", text))
    lines = [f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in declared.items() if prefix in missing]
    return "".join([*lines, "\n" if lines else "", text.rstrip()])
