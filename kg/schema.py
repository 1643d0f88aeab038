"""The catalog's tables, and how those of an older format are upgraded or read."""

FORMAT = 2

_RELATIONS = """
CREATE TABLE relations (n INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE INDEX documents_by_kind ON documents (kind, published);
CREATE INDEX summarised ON documents (issuer) WHERE summary IS NOT NULL;
CREATE INDEX redated ON documents (deals_version) WHERE deals_version = 'redated';
"""

# What was read, and what users gave. Rows share their `n` with the document.
SOURCES = f"""
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE documents (
    n INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, id TEXT NOT NULL, title TEXT, published TEXT, url TEXT,
    kind TEXT NOT NULL, length INTEGER NOT NULL, page_starts TEXT NOT NULL,
    issuer TEXT, fiscal_year INTEGER, summary TEXT, deals_version TEXT, summaries_version TEXT, relations_version TEXT);
CREATE INDEX documents_by_published ON documents (published);
CREATE TABLE texts (n INTEGER PRIMARY KEY, text TEXT NOT NULL);
CREATE VIRTUAL TABLE document_search USING fts5 (title, tokenize = 'unicode61 remove_diacritics 2');
CREATE TABLE sources (
    identity TEXT, document TEXT, id TEXT NOT NULL, url TEXT, published TEXT,
    PRIMARY KEY (identity, document)) WITHOUT ROWID;
CREATE INDEX sources_by_document ON sources (document);
CREATE TABLE claims (
    key TEXT NOT NULL UNIQUE, document TEXT NOT NULL, story INTEGER NOT NULL, position INTEGER NOT NULL,
    sentence TEXT NOT NULL, record TEXT NOT NULL, deal TEXT);
CREATE INDEX claims_by_document ON claims (document, story);
CREATE TABLE listed (n INTEGER PRIMARY KEY, list TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE decisions (key TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;
{_RELATIONS}"""

UPGRADE_FROM_1 = f"ALTER TABLE documents ADD COLUMN relations_version TEXT; DROP TABLE aliases; {_RELATIONS}"

# All of this follows from the sources, and is made anew when the code that derives it changes.
DERIVED = """
CREATE TABLE listed_names (handle TEXT, listed INTEGER, PRIMARY KEY (handle, listed)) WITHOUT ROWID;
CREATE TABLE mentions (name TEXT, n INTEGER, is_party INTEGER NOT NULL, PRIMARY KEY (name, n)) WITHOUT ROWID;

-- How many documents use a name for a party, and how many in a relation.
CREATE TABLE name_uses (
    core TEXT, name TEXT, ticker TEXT, listing TEXT NOT NULL, deals INTEGER NOT NULL, relations INTEGER NOT NULL,
    PRIMARY KEY (core, name, ticker)) WITHOUT ROWID;
CREATE INDEX name_uses_by_listing ON name_uses (listing) WHERE listing != '';
CREATE TABLE alias_uses (
    core TEXT, name TEXT, alias TEXT, short TEXT NOT NULL, deals INTEGER NOT NULL, relations INTEGER NOT NULL,
    PRIMARY KEY (core, name, alias)) WITHOUT ROWID;
CREATE INDEX alias_uses_by_short ON alias_uses (short, deals, relations) WHERE short != '';
CREATE TABLE openings (opening TEXT, name TEXT, PRIMARY KEY (opening, name)) WITHOUT ROWID;
-- The other cores, list entries and decisions that a core's names were last joined to.
CREATE TABLE bonds (core TEXT, other TEXT, PRIMARY KEY (core, other)) WITHOUT ROWID;
CREATE INDEX bonds_by_other ON bonds (other);

CREATE TABLE names (name TEXT PRIMARY KEY, slug TEXT NOT NULL, entity TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX names_by_slug ON names (slug);
CREATE INDEX names_by_entity ON names (entity);
CREATE TABLE entities (n INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, label TEXT NOT NULL, record TEXT NOT NULL);
-- These two share their `n` with the entity.
CREATE TABLE entity_ranks (n INTEGER PRIMARY KEY, mentions INTEGER NOT NULL, type TEXT, is_agent INTEGER NOT NULL);
CREATE INDEX entity_ranks_by_type ON entity_ranks (type, is_agent);
CREATE VIRTUAL TABLE entity_search USING fts5 (names, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3');

-- A price link has the deal's `reports`, and a takeover's `years`.
CREATE TABLE links (link TEXT, deal TEXT, reports INTEGER, years TEXT, PRIMARY KEY (link, deal)) WITHOUT ROWID;
CREATE INDEX links_by_deal ON links (deal);
CREATE TABLE deals (
    key TEXT NOT NULL UNIQUE, shown INTEGER NOT NULL, kind TEXT NOT NULL, status TEXT NOT NULL, date TEXT,
    year INTEGER, dollars REAL, confidence REAL NOT NULL, claims INTEGER NOT NULL, record TEXT NOT NULL);
CREATE INDEX deals_by_dollars ON deals (shown, dollars, key, kind, status, year, confidence, claims, date);
CREATE INDEX deals_by_date ON deals (shown, date, key, kind, status, year, confidence, dollars);
CREATE INDEX deals_by_kind ON deals (shown, kind, year, status, dollars);
-- `sole` is 0 where others hold the same role, so that the amount is not this party's alone.
CREATE TABLE deal_parties (
    entity TEXT, deal TEXT, role TEXT, sole INTEGER NOT NULL, PRIMARY KEY (entity, deal)) WITHOUT ROWID;
CREATE INDEX deal_parties_by_deal ON deal_parties (deal);
CREATE TABLE predicate_uses (predicate TEXT PRIMARY KEY, deals INTEGER NOT NULL, steps INTEGER NOT NULL) WITHOUT ROWID;

-- Each relation under the connection that it bears on. An open relation's `tie` is empty.
CREATE TABLE reports (
    n INTEGER, position INTEGER, subject TEXT NOT NULL, tie TEXT NOT NULL, object TEXT NOT NULL,
    stance TEXT NOT NULL, published TEXT, PRIMARY KEY (n, position)) WITHOUT ROWID;
CREATE INDEX reports_by_connection ON reports (subject, tie, object, published, stance);
CREATE TABLE connections (
    subject TEXT, tie TEXT, object TEXT, state INTEGER NOT NULL, reports INTEGER NOT NULL,
    first TEXT, last TEXT, ended TEXT, PRIMARY KEY (subject, tie, object)) WITHOUT ROWID;
CREATE INDEX connections_by_object ON connections (object, tie, state, reports);
"""

# A reader must not write, so it sees a store of format 1 through these.
VIEWS_OF_1 = """
CREATE TEMP TABLE relations (n, record);
CREATE TEMP TABLE reports (n, position, subject, tie, object, stance, published);
CREATE TEMP TABLE connections (subject, tie, object, state, reports, first, last, ended);
CREATE TEMP VIEW mentions AS SELECT name, n, 1 AS is_party FROM main.mentions JOIN documents ON key = document;
CREATE TEMP VIEW entity_ranks AS
    SELECT n, (SELECT count(*) FROM deal_parties WHERE entity = key) AS mentions, NULL AS type, 1 AS is_agent
    FROM entities;
CREATE TEMP VIEW predicate_uses AS
    SELECT json_extract(record, '$.predicate') AS predicate, count(*) AS deals,
        sum(json_array_length(record, '$.timeline')) AS steps
    FROM deals WHERE +shown = 1 GROUP BY 1;
"""
