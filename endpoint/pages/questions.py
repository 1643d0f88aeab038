"""What a page lists, as SPARQL for the query editor. Only minted URIs and the ontology's terms enter the text."""

from ...documents.relation import Tie
from ...kg.browse_relations import Heading
from ...kg.records import Connection
from ..context import snapshot

_FIGURES = """SELECT ?metric ?period ?basis ?value ?valueMax ?unit ?adjusted ?text ?call WHERE {{
  ?summary oee:about {company} ; oee:summarizes ?call ; oee:line ?line .
  ?line oee:text ?text ; oee:figure ?figure .
  ?figure oee:metric ?metric ; oee:basis ?basis ; oee:value ?value .
  OPTIONAL {{ ?figure oee:fiscalPeriod ?period }}
  OPTIONAL {{ ?figure oee:fiscalYear ?year }}
  OPTIONAL {{ ?figure oee:valueMax ?valueMax }}
  OPTIONAL {{ ?figure oee:unit ?unit }}
  OPTIONAL {{ ?figure oee:adjusted ?adjusted }}
}}
ORDER BY ?metric DESC(?year) DESC(?period)"""
_RELATIONS = """SELECT DISTINCT ?relation ?subject ?phrase ?object ?stance ?confidence ?sentence ?document WHERE {{
  {choices}
  ?relation a oee:Relation ; oee:subject ?subject ; oee:object ?object ; oee:phrase ?phrase ;
    oee:stance ?stance ; oee:confidence ?confidence ; oee:evidence ?evidence .
  ?evidence oa:hasSource ?document ; oa:hasSelector/oa:exact ?sentence .
  {test}
}}"""


def figures_of(entity: str) -> str:
    return _FIGURES.format(company=snapshot().uris.entity(entity))


def relations_under(entity: str, heading: Heading) -> str:
    return _relations(heading.tie, {heading.sides[0]: entity})


def reports_of(connection: Connection) -> str:
    tie = Tie(connection.tie) if connection.tie else None
    return _relations(tie, {"subject": connection.subject, "object": connection.object})


def _relations(tie: Tie | None, ends: dict[str, str]) -> str:
    """With those that say the same the other way round."""
    wordings = [(tie, ends)]
    if tie is None or tie.is_symmetric or tie == Tie.OWNS:
        turned = {"object" if side == "subject" else "subject": key for side, key in ends.items()}
        wordings.append((Tie.SUBSIDIARY_OF if tie == Tie.OWNS else tie, turned))
    choices = (
        [f"oee:{side} {snapshot().uris.entity(key)}" for side, key in sides.items()]
        + ([f"oee:relationType oee:{name}"] if name else [])
        for name, sides in wordings
    )
    return _RELATIONS.format(
        choices="\n  UNION ".join(f"{{ ?relation {' ; '.join(choice)} }}" for choice in choices),
        test="FILTER (?subject != ?object)"
        if tie
        else "OPTIONAL { ?relation oee:relationType ?type }\n  FILTER (?subject != ?object && !BOUND(?type))",
    )
