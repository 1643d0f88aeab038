"""The ontology as trees of classes and of predicates, with what the store holds of each."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from flask import current_app, render_template

from ...documents.document import DocumentKind
from ...documents.relation import EntityType
from ...kg import browse
from ...kg.catalog import Catalog
from ...ontology.lexicon import predicates
from ...ontology.terms import ontology_iri
from ...ontology.vocabulary import ANNOTATIONS, CLASSES, PROPERTIES
from ..context import snapshot


@dataclass(frozen=True, slots=True)
class Branch:
    """`count` includes the branches below."""

    name: str
    count: int
    children: list["Branch"]


def _tree(parents: dict[str, str | None], counts: dict[str, int]) -> list[Branch]:
    children = defaultdict[str | None, list[str]](list)
    for name, parent in parents.items():
        children[parent if parent in parents else None].append(name)

    def branch(name: str) -> Branch:
        below = [branch(child) for child in children[name]]
        return Branch(name, counts.get(name, 0) + sum(child.count for child in below), below)

    return [branch(name) for name in children[None]]


def _members(catalog: Catalog, steps: int) -> dict[str, int]:
    held = browse.holdings(catalog)
    counts = Counter(f"{predicate.direction.capitalize()}EventType" for predicate in predicates().values())
    for volume in browse.volumes(catalog):
        counts[volume.kind.capitalize()] += volume.deals
    return counts | Counter(
        EconomicAgent=held.entities - held.types[EntityType.ORGANISATION] - held.types[EntityType.PERSON],
        **{kind.capitalize(): count for kind, count in held.types.items()},
        Relation=browse.count_relations(catalog),
        Tie=browse.count_ties(catalog),
        Figure=browse.count_figures(catalog),
        Claim=held.claims,
        Step=steps,
        Frame=sum(len(predicate.frames) for predicate in predicates().values()),
        Decision=len(catalog.decisions()),
        NewsArticle=held.documents.get(DocumentKind.NEWS, 0),
        EarningsCall=held.documents.get(DocumentKind.CALL, 0),
        AnnualReport=held.documents.get(DocumentKind.REPORT, 0),
        Summary=held.summaries,
        SummaryLine=browse.count_summary_lines(catalog),
    )


def _trees() -> tuple[list[Branch], list[Branch]]:
    """Counting reads every deal, so the latest snapshot's trees are kept."""
    name, trees = current_app.extensions.get("ontology trees", (None, ([], [])))
    if name != snapshot().name:
        catalog = snapshot().catalog
        by_predicate, steps = browse.predicates_and_steps(catalog)
        trees = (
            _tree({term.name: term.parent for term in CLASSES}, _members(catalog, steps)),
            _tree({predicate.name: predicate.parent for predicate in predicates().values()}, by_predicate),
        )
        current_app.extensions["ontology trees"] = snapshot().name, trees
    return trees


def ontology() -> str:
    class_tree, predicate_tree = _trees()
    return render_template(
        "ontology.html",
        uri=ontology_iri(snapshot().base),
        classes={term.name: term for term in CLASSES},
        class_tree=class_tree,
        predicates=predicates(),
        predicate_tree=predicate_tree,
        properties=PROPERTIES,
        annotations=ANNOTATIONS,
    )
