"""Finds fields among the names of columns or keys, whatever their case, accents and punctuation."""

import unicodedata
from collections.abc import Mapping, Sequence

# For each field, its usual names; of two that are both present, the earlier wins.
Columns = Mapping[str, Sequence[str]]

DOCUMENT_COLUMNS: Columns = {
    "text": [
        "text",
        "article_body",
        "full_text",
        "article_text",
        "body_text",
        "body",
        "content_text",
        "content",
        "contents",
        "maintext",
        "article_content",
        "post_content",
        "content_html",
        "transcript",
        "story",
        "article",
        "texto",
        "conteúdo",
        "corpo",
        "matéria",
        "notícia",
        "description",
        "summary",
        "descrição",
        "resumo",
    ],
    "title": ["title", "headline", "article_title", "post_title", "heading", "subject", "título", "manchete"],
    "published": [
        "published",
        "date_published",
        "published_at",
        "published_date",
        "published_on",
        "publish_date",
        "publication_date",
        "date_publish",
        "pub_date",
        "post_date",
        "article_date",
        "date",
        "datetime",
        "timestamp",
        "data_de_publicação",
        "data_publicação",
        "publicado",
        "publicado_em",
        "data",
    ],
    "url": ["url", "link", "article_url", "web_url", "canonical_url", "source_url", "permalink", "endereço"],
    "id": ["id", "doc_id", "document_id", "article_id", "story_id", "guid", "uuid"],
}


def with_named(columns: Columns, named: Mapping[str, str]) -> Columns:
    """A name that the user gives replaces the usual ones."""
    return {field: [named[field]] if field in named else names for field, names in columns.items()}


def plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name[:100].casefold()))) or name.strip()


class ColumnFinder:
    def __init__(self, columns: Columns) -> None:
        self._columns = {field: [plain_name(name) for name in names] for field, names in columns.items()}

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """The position in `header` of each field that it has."""
        positions: dict[str, int] = {}
        for position, name in enumerate(header):
            positions.setdefault(plain_name(name), position)
        found = {
            field: [positions[name] for name in names if name in positions] for field, names in self._columns.items()
        }
        return {field: candidates[0] for field, candidates in found.items() if candidates}


def missing_column(field: str, columns: Columns, present: Sequence[str], noun: str = "column") -> str:
    names = [name.strip()[:30] for name in present if name.strip()]
    found = f" among {', '.join(names[:12])}{', …' * (len(names) > 12)}" if names else ""
    return f"no {noun} {columns[field][0]!r}{found}; name the right one with --column {field}=NAME"
