"""What the graph says about one resource."""

from collections.abc import Iterator

from pyoxigraph import DefaultGraph, NamedNode, Store, Triple


def statements(graph: Store, uri: NamedNode) -> Iterator[Triple]:
    """About the resource and its parts. No statement leads from a document to its summary, so that is tried too."""
    subjects = [uri, NamedNode(f"{uri.value}#summary")]
    seen = set(subjects)
    for subject in subjects:
        for quad in graph.quads_for_pattern(subject, None, None, DefaultGraph()):
            yield quad.triple
            if isinstance(value := quad.object, NamedNode) and _is_part(value, uri) and value not in seen:
                seen.add(value)
                subjects.append(value)


def links_to(graph: Store, uri: NamedNode) -> Iterator[Triple]:
    """From other resources, in an order that holds as long as the links do."""
    quads = graph.quads_for_pattern(None, None, uri, DefaultGraph())
    return (quad.triple for quad in quads if not _is_part(quad.subject, uri))


def _is_part(term: object, whole: NamedNode) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(f"{whole.value}#")
