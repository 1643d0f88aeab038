"""An editor's decisions: making them, undoing them and listing them."""

import getpass
import secrets
import threading
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from flask import Flask, current_app, redirect, render_template, request, url_for
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, NotFound
from werkzeug.wrappers import Response

from ...kg import browse
from ...kg.browse_entity import names_of, separable_names
from ...kg.catalog import Catalog
from ...kg.listing import entities_called
from ...kg.records import Action, Deal, Decision
from ...kg.senses import slug_of, spoken
from ...kg.store import StoreBusy
from ..address import is_loopback
from ..context import close_snapshot, settings, snapshot, store
from ..resources import current_key
from .links import require, with_parameters
from .paging import Paging

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via")
_STALE = "The store has changed since the page was shown; reload it."
# Two quick clicks wait for each other, so that "busy" always means another process.
_deciding = threading.Lock()


def guard(app: Flask) -> None:
    app.config["CURATION_TOKEN"] = secrets.token_urlsafe(24)
    app.before_request(_refuse_outsiders)


def _refuse_outsiders() -> Response | None:
    """From every page, since a page holds the token."""
    if settings().curate:
        is_proxied = any(header in request.headers for header in _PROXY_HEADERS)
        if is_proxied or not is_loopback(request.remote_addr or ""):
            refusal = "With --curate the server answers only on its own machine, and never through a proxy.\n"
            return Response(refusal, 403, mimetype="text/plain")
    return None


def token() -> str:
    return current_app.config["CURATION_TOKEN"]


def curate(action: str) -> Response | tuple[str, int, dict[str, str]]:
    _admit()
    close_snapshot()  # a pinned snapshot could not be swept away
    try:
        with _deciding, store().write() as writer:
            if action == "undo":
                if not writer.undo(request.form["decision"]):
                    raise NotFound("There is no such decision; it may have been undone already.")
                outcome = {"undone": "1"}
            else:
                made = _decision(writer.catalog, Action(action))
                writer.decide(made)
                outcome = {"decided": made.key}
    except StoreBusy:
        return render_template("busy.html", action=action, back=_way_back({})), 503, {"Retry-After": "10"}
    return redirect(_way_back(outcome), 303)


def _require_editor() -> None:
    if not settings().curate:
        raise Forbidden("This server is read-only. Start it with `dealgraph serve --curate` to edit.")


def _admit() -> None:
    _require_editor()
    is_own_site = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
    is_own_origin = request.origin in (None, request.host_url.rstrip("/"))
    has_token = secrets.compare_digest(request.form.get("token", "").encode(), token().encode())
    if not (is_own_site and is_own_origin and has_token):
        raise Forbidden("The form is not from this server, or is from before its restart. Reload the page.")


def _decision(catalog: Catalog, action: Action) -> Decision:
    def present(type: str) -> str:
        if key := current_key(catalog, type, request.form[type]):
            return key
        raise NotFound(f"There is no such {type}. {_STALE}")

    claims: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    if action == Action.ACCEPT:
        claims = (present("claim"),)
    elif action == Action.REJECT:
        deal = catalog.deal(present("deal"))
        assert deal
        claims = tuple(sorted(deal.claims))
    elif action == Action.MERGE:
        one = present("entity")
        other = _named(catalog, request.form["other"].strip(), one)
        if one == other:
            raise BadRequest("Those names are one entity already.")
        names = tuple(sorted(names_of(catalog, one) + names_of(catalog, other)))
    else:
        names = (request.form["name"],)
        if slug_of(names[0]) not in map(slug_of, separable_names(catalog, present("entity"))):
            raise BadRequest(f"“{spoken(names[0])}” is not one of several names of the entity. {_STALE}")
    return Decision(action, datetime.now(UTC), _editor(), claims, names)


def _named(catalog: Catalog, name: str, like: str) -> str:
    """A person or a place may share its name with an organisation; one of the type of `like` is meant."""
    entity = catalog.entity(like)
    if entity and entity.type and (key := current_key(catalog, "entity", f"{slug_of(name)}_{entity.type}")):
        return key
    found = entities_called(catalog, name) if name else []
    if len(found) != 1:
        choices = f"Choose one of: {'; '.join(entity.label for entity in found)}." if found else ""
        raise BadRequest(f"{'Several entities are' if found else 'No entity is'} called “{name}”. {choices}")
    return found[0].key


def _editor() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "editor"


def _way_back(outcome: dict[str, str]) -> str:
    """The form's own page, built anew from its route, so that no other address can come of it."""
    try:
        back = urlsplit(request.form.get("back", ""))
        endpoint, values = current_app.url_map.bind("").match(back.path or "/decisions")
    except (HTTPException, ValueError):
        return with_parameters(url_for("pages.decisions"), outcome)
    if endpoint == "pages.decision":
        endpoint, values = "pages.decisions", {}
    return with_parameters(url_for(endpoint, **values), dict(parse_qsl(back.query)) | outcome)


def just_decided() -> Decision | None:
    key = request.args.get("decided")
    return browse.decision_called(snapshot().catalog, key) if key else None


def decisions() -> str:
    catalog = snapshot().catalog
    made = catalog.decisions()[::-1]
    paging = Paging.asked(len(made), 50)
    return render_template(
        "decisions.html",
        paging=paging,
        decisions=paging.of(made),
        deals={made.key: _deal_of(catalog, made) for made in paging.of(made)},
        hidden=browse.count_hidden(catalog),
    )


def _deal_of(catalog: Catalog, decision: Decision) -> Deal | None:
    key = next(filter(None, (current_key(catalog, "deal", claim) for claim in decision.claims)), None)
    return catalog.deal(key) if key else None


def decision(key: str) -> str:
    require("decision", key)
    catalog = snapshot().catalog
    record = browse.decision_called(catalog, key)
    assert record
    paging = Paging.asked(len(record.claims), 25)
    return render_template(
        "decision.html",
        decision=record,
        uri=snapshot().uris.decision(key).value,
        deal=_deal_of(catalog, record),
        paging=paging,
        candidates=browse.candidates(catalog, paging.of(record.claims)),
        entities={name: current_key(catalog, "entity", slug_of(name)) for name in record.names},
    )


def hidden() -> str:
    _require_editor()
    catalog = snapshot().catalog
    paging = Paging.asked(browse.count_hidden(catalog), 25)
    deals = browse.hidden_deals(catalog, paging.size, paging.offset)
    best = browse.candidates(catalog, [deal.claims[0] for deal in deals])
    rejections = {key: made for made in catalog.decisions() if made.action == Action.REJECT for key in made.claims}
    rows = [(d, c, next(filter(None, map(rejections.get, d.claims)), None)) for d, c in zip(deals, best, strict=True)]
    return render_template("hidden.html", paging=paging, rows=rows)
