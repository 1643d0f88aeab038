"""An entity's relations under one heading; all the reports of one connection; one relation."""

from collections import Counter
from typing import NamedTuple

from flask import Response, abort, redirect, render_template, request, url_for
from werkzeug.exceptions import BadRequest, NotFound

from ...documents.relation import Tie
from ...kg import browse_connections, browse_relations
from ...kg.browse_relations import Heading, Related, Reported
from ...kg.catalog import Catalog
from ...kg.connections import connection_of
from ...kg.records import Connection, State
from ...kg.uris import tie_key
from ..context import snapshot
from ..formats import RDF_TYPES
from ..resources import current_key
from . import questions
from .links import page_of, require, typed, with_parameters
from .marking import in_context, relation_marks
from .paging import Paging
from .wording import state_name


class Group(NamedTuple):
    """Some of the connections under a heading, each with the report that is shown for it."""

    heading: Heading
    states: Counter[State]
    rows: list[tuple[Related, Reported]]


def first_under(catalog: Catalog, entity: str, heading: Heading, limit: int) -> Group:
    states = browse_connections.states_under(catalog, entity, heading)
    return Group(heading, states, _rows(catalog, entity, heading, limit, 0))


def _rows(catalog: Catalog, entity: str, heading: Heading, limit: int, offset: int) -> list[tuple[Related, Reported]]:
    found = browse_relations.related(catalog, entity, heading, limit, offset)
    return [(one, browse_connections.deciding_report(catalog, one)) for one in found]


def _state_asked() -> State | None:
    states, asked = {state_name(state): state for state in State}, typed("state")
    if asked and asked not in states:
        raise BadRequest(f"A connection's state is one of {', '.join(states)}.")
    return states.get(asked)


def connection_url(connection: Connection) -> str:
    return page_of("connection", tie_key(connection.ends))


def relations(key: str) -> str:
    require("entity", key)
    catalog, wanted = browse_connections.remembering(snapshot().catalog), typed("under")
    headings = browse_relations.headings(catalog, key)
    heading = next((heading for heading in headings if wanted in ("", heading.key)), None)
    if heading is None:
        raise NotFound(f"This entity has no relations{wanted and f' under “{wanted}”'}.")
    state, states = _state_asked(), browse_connections.states_under(catalog, key, heading)
    paging = Paging.asked(heading.count if state is None else states[state], 25)
    # The list is in order of state, so one state is a stretch of it.
    before = sum(number for earlier, number in states.items() if earlier < (state or 0))
    return render_template(
        "relations.html",
        entity=catalog.entity(key),
        headings=headings,
        group=Group(heading, states, _rows(catalog, key, heading, paging.end - paging.offset, before + paging.offset)),
        state=state,
        paging=paging,
        question=questions.relations_under(key, heading),
    )


def _connection_called(catalog: Catalog, key: str) -> Connection | None:
    """Any name of the two entities will do. Open relations have nothing between the full stops."""
    if key.count(".") != 2:
        return None
    one, name, other = key.split(".")
    subject, target = (current_key(catalog, "entity", end) for end in (one, other))
    if not (subject and target and name in ("", *Tie)):
        return None
    return catalog.connection_at(connection_of(subject, Tie(name) if name else None, target))


def connection(key: str) -> Response:
    catalog = snapshot().catalog
    record = _connection_called(catalog, key)
    if record is None:
        raise NotFound("The store has no such connection. It may have been removed, or the address may be mistyped.")
    if tie_key(record.ends) != key:
        abort(redirect(with_parameters(connection_url(record), request.args.to_dict()), 303))
    paging = Paging.asked(record.reports, 25)
    page = render_template(
        "connection.html",
        connection=record,
        uri=snapshot().uris.tie(key).value,
        subject=catalog.entity(record.subject),
        object=catalog.entity(record.object),
        stances=browse_connections.stances_of(catalog, record.ends),
        reports=browse_relations.reports_of(catalog, record.ends, paging.size, paging.offset),
        paging=paging,
        others=[one for one in browse_connections.connections_between(catalog, *record.ends[::2]) if one != record],
        question=questions.reports_of(record),
    )
    response = Response(page)
    for extension, media_type in RDF_TYPES.items() if record.is_tie else ():
        url = url_for("linked.data", type="tie", key=key, extension=extension)
        response.headers.add("Link", f'<{url}>; rel="alternate"; type="{media_type}"')
    return response


def relation(key: str) -> str:
    require("relation", key)
    catalog = snapshot().catalog
    report = browse_relations.relation_called(catalog, key)
    assert report
    said, document = report.relation, catalog.document(report.source.key)
    assert document
    return render_template(
        "relation.html",
        report=report,
        uri=snapshot().uris.relation(key).value,
        context=in_context(document.text, said.evidence, relation_marks(said), reach=400),
        page=document.page_at(said.evidence.start),
        connection=catalog.connection_at(connection_of(report.subject.key, said.tie, report.object.key)),
    )
