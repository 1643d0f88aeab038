"""Records, tables, folders, archives and limits."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import tarfile
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from dealgraph.documents import limits
from dealgraph.documents.document import Document
from dealgraph.documents.readers import Failure, ReadOptions, list_files, read_documents
from dealgraph.documents.readers.dates import date_or_none
from dealgraph.documents.readers.tables import read_table

ARTICLE = {
    "id": "7",
    "title": "Vértice compra a Nuvem Azul",
    "published": "2021-03-04",
    "url": "https://example.com/7",
    "text": 'A Vértice pagou €30 milhões pela "Nuvem Azul"; a operação, disse, é a maior.\n\nNão há dívida.',
}
STORED = f"{ARTICLE['title']}\n\n{ARTICLE['text']}"
LINE = json.dumps(ARTICLE, ensure_ascii=False) + "\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Writes a file, and gives its documents and its failures' messages."""
    folder = tmp_path_factory.mktemp("inputs")

    def read(name, content, **options):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        results = list(read_documents([folder / name], ReadOptions(**options)))
        failures = [str(r).removeprefix(f"{folder}{os.sep}") for r in results if isinstance(r, Failure)]
        return [r for r in results if isinstance(r, Document)], failures

    return read


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(name, content):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


ROWS = [list(ARTICLE), list(ARTICLE.values())]
BRAZILIAN = [["Notícias de março"], [], ["ID", "Título ", "DATA", "Link", "Texto"], [""] * 5, ROWS[1]]
SAVED_AS = {
    "a.jsonl": LINE,
    "bom.jsonl": "\ufeff" + LINE.replace("\n", "\r\n"),
    "windows.jsonl": LINE.encode("cp1252"),
    "wide.jsonl": LINE.encode("utf-16"),
    "lines.json": LINE,
    "list.jsonl": json.dumps([ARTICLE], indent=1),
    "one.json": json.dumps(ARTICLE, indent=1),
    "answer.json": json.dumps({"status": "ok", "response": {"docs": [ARTICLE]}}),
    "unnamed": LINE,
    "a.csv": table(ROWS),
    "mac.csv": table(ROWS).replace("\r\n", "\r").encode(),
    "excel.CSV": ("sep=;\r\n" + table(BRAZILIAN, delimiter=";")).encode("cp1252"),
    "unicode.txt": table(ROWS, delimiter="\t").encode("utf-16"),
    "joined.csv": "\ufeff" + table([ROWS[0]]) + "\ufeff" + table(ROWS),
    "a.xlsx": workbook(
        Notes=[["Description"], ["An export"]], News=[*BRAZILIAN[:4], [7, ROWS[1][1], date(2021, 3, 4), *ROWS[1][3:]]]
    ),
    "a.jsonl.gz": gzip.compress(LINE.encode()),
    "a.csv.xz": lzma.compress(table(ROWS).encode()),
    "a.bz2": bz2.compress(LINE.encode()),
    "a.tgz": tarred("./news/a.jsonl", LINE.encode()),
    "a.zip": zipped({"in.zip": zipped({"a.xlsx": workbook(News=ROWS)}), "__MACOSX/._a": b"\0\1"}),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_every_format_gives_the_same_document(read, name):
    (document,), failures = read(name, SAVED_AS[name])
    assert not failures
    assert (document.id, document.text, document.title) == ("7", STORED, ARTICLE["title"])
    assert (document.published, document.url) == (date(2021, 3, 4), ARTICLE["url"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_text_file_gives_the_same_text_and_no_date(read, encoding):
    (document,), _ = read("a.txt", (STORED + "\n").replace("\n", "\r\n").encode(encoding))
    assert (document.id, document.id_scope, document.published) == ("a.txt", None, None)
    assert (document.title, document.text) == (ARTICLE["title"], STORED)


@given(
    st.lists(st.text('ab ,;|\t"\né€', max_size=20).map(lambda t: f"A{t}z"), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
)
def test_tables_and_json_agree(read, texts, separator):
    from_json, _ = read("p.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))
    from_table, failures = read("p.csv", table([["id", "text"], *enumerate(texts)], delimiter=separator))
    assert [d.text for d in from_table] == [d.text for d in from_json] == texts
    assert not failures


@given(st.sampled_from([name for name in SAVED_AS if name not in ("a.xlsx", "a.zip")]), st.data())
def test_damage_is_reported_and_never_raised(read, name, data):
    content = SAVED_AS[name] if isinstance(SAVED_AS[name], bytes) else SAVED_AS[name].encode()
    at = data.draw(st.integers(0, len(content)))
    documents, failures = read(name, content[:at] + data.draw(st.binary(max_size=5)) + content[at + 40 :])
    assert documents or failures
    assert all(failure.startswith(name) and "\n" not in failure for failure in failures)


def test_ids_and_their_scope(read, tmp_path, monkeypatch):
    (own, lent), _ = read("ids.zip", zipped({"in/a.jsonl": '{"id": 0, "text": "a"}\n\n{"text": "b"}'}))
    assert own.id == "0" and Path(own.id_scope).is_absolute() and own.id_scope.endswith("ids.zip!in/a.jsonl")
    assert (lent.id, lent.id_scope) == ("a.jsonl:3", None)
    assert len({d.id for d in read("flat.json", '[{"text": "a"}, {"text": "b"}, {"text": "c"}]')[0]}) == 3
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SAVED_AS["a.zip"])))
    assert [(d.id, d.id_scope, d.text) for d in read_documents(["-"])] == [("7", None, STORED)]


def test_one_bad_record_stops_nothing_else(read):
    lines = [
        LINE.encode(),
        b'{"text": "cut\n',
        b"[1]\n",
        b'{"title": "x"}\n',
        b'{"text": "\xff"}\n',
        b'{"text": " "}\n',
    ]
    documents, failures = read("bad.jsonl", b"".join(lines) + LINE.encode())
    assert [d.text for d in documents] == [STORED, STORED]
    assert failures == [
        "bad.jsonl:2: not valid JSON: unterminated string",
        "bad.jsonl:3: not a JSON object",
        "bad.jsonl:4: no key 'text' among title; name the right one with --column text=NAME",
        "bad.jsonl:5: the text is not all utf-8; name its encoding, as in --encoding cp1252",
        "bad.jsonl:6: there is no text",
    ]


def test_bad_rows(read):
    documents, failures = read("bad.csv", 'id,text\n1,"Never closed\n2,Fine\n3,One, two\n4,"Also fine"\n')
    assert [d.text for d in documents] == ["Fine", "Also fine"]
    assert [failure[:26] for failure in failures] == ["bad.csv:2: a quotation mar", "bad.csv:4: the row has 3 f"]


def test_unquoted_tables_keep_their_punctuation(read):
    assert [d.text for d in read("q.tsv", 'id\ttext\n1\t"We won," she said\n')[0]] == ['"We won," she said']
    assert [d.text for d in read("q.csv", "text\nOne, two\n")[0]] == ["One, two"]


def test_a_long_list_streams_and_a_cut_one_says_so(read):
    content = json.dumps([ARTICLE | {"id": n} for n in range(2000)], indent=1)
    assert [d.id for d in read("long.json", content)[0]] == [str(n) for n in range(2000)]
    for cut, count in ((1, 2000), (30, 1999)):
        documents, failures = read("long.json", content[:-cut])
        assert (len(documents), len(failures)) == (count, 1)
    packed = gzip.compress("".join(json.dumps({"text": f"Deal {n}"}) + "\n" for n in range(2000)).encode())
    documents, failures = read("cut.jsonl.gz", packed[:-200])
    assert len(documents) > 1500 and failures == ["cut.jsonl.gz: the file is cut short"]


def test_named_columns(read):
    content = "Ref,Wording\n1,Hello\n"
    assert read("n.csv", content)[1] == [
        "n.csv: no column 'text' among Ref, Wording; name the right one with --column text=NAME"
    ]
    assert [(d.id, d.text) for d in read("n.csv", content, columns={"text": "wording", "id": "Ref"})[0]] == [
        ("1", "Hello")
    ]
    assert "no key 'Typo'" in read("n.jsonl", LINE, columns={"title": "Typo"})[1][0]
    assert len(read("n.jsonl", '{"a": 1}\n' * 50)[1]) == 1


def test_named_encoding(read):
    assert read("r.txt", "Сделка закрыта".encode("cp1251"), encoding="cp1251")[0][0].text == "Сделка закрыта"
    assert "--encoding" in read("r.txt", "x", encoding="no-such")[1][0]


def test_html_in_a_record_becomes_text(read):
    (document,), _ = read("h.jsonl", json.dumps({"content": {"rendered": "<p>One <b>deal</b>.</p><p>Two</p>"}}))
    assert document.text == "One deal.\n\nTwo"


@pytest.mark.parametrize(
    "written",
    ["2021-03-14", "2021-03-14T23:30:00-08:00", "2021/3/14", "20210314", "20210314093000", "14/03/2021", "3/14/21 9:30",
     "14.03.2021", "14-Mar-21", "March 14th, 2021", "Sun, 14 Mar 2021 23:30:00 EST", "Sun Mar 14 23:30:00 +0000 2021",
     "MARCH 14, 2021 9:30 a.m. ET", "14 de março de 2021 às 9h30", "domingo, 14 de março de 2021", "44269", "44269,5",
     "1615680000", "1615680000000"],
)  # fmt: skip
def test_date_spellings(written):
    assert date_or_none(written) == date(2021, 3, 14)


@pytest.mark.parametrize(
    "written", ["", "2021", "March 2021", "March 14", "Tuesday", "yesterday", "9:30", "1/2/2021", "2021-02-30"]
)
def test_a_missing_part_is_never_filled_in(written):
    assert date_or_none(written) is None


@given(st.text("0123456789/-.:, MarchdeT+", max_size=30))
def test_any_text_is_a_date_or_none(written):
    assert isinstance(date_or_none(written), date | None)


def test_day_and_month_order(read):
    def days(*written, **options):
        documents, failures = read("d.csv", table([["date", "text"], *([w, "x"] for w in written)]), **options)
        return [d.published and d.published.isoformat() for d in documents], failures

    assert days("01/02/2024", "", "13/02/2024") == (["2024-02-01", None, "2024-02-13"], [])
    assert days("01/02/2024", "02/13/2024") == (["2024-01-02", "2024-02-13"], [])
    assert days("01/02/2024", day_first=False) == (["2024-01-02"], [])
    found, (failure,) = days("01/02/2024", "03/03/2024", "03/04/2024")
    assert found == ["2024-03-03"]
    assert failure.startswith("d.csv:2: '01/02/2024'") and "--date-order dmy" in failure and "2 records" in failure
    found, failures = days("13/02/2024", "02/13/2024", "soon")
    assert found == ["2024-02-13", None, None] and len(failures) == 2


def test_read_table(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes("Our clients\r\rNOME;Ticker\r Vértice\xa0S.A. ;VRTC3\r;\rSão Bento\r".encode("cp1252"))
    columns = {"name": ["name", "nome"], "ticker": ["ticker"], "lei": ["lei"]}
    assert [(row.line, row.values) for row in read_table(path, columns, ["name"])] == [
        (4, {"name": "Vértice S.A.", "ticker": "VRTC3"}),
        (6, {"name": "São Bento", "ticker": ""}),
    ]
    assert "no column 'lei' among NOME, Ticker" in str(*read_table(path, columns, ["lei"]))


def test_folders(tmp_path):
    wanted = ["a/z.txt", "b.html", "c.txt"]
    for name in [*wanted, ".git/x.txt", "~$c.docx", "b_files/x.js", "store/catalog.sqlite", "store/deep/x.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Some text.")
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert list(list_files([tmp_path, tmp_path / "gone"])) == [tmp_path / name for name in wanted]
    assert [d.id for d in read_documents([tmp_path])] == ["z.txt", "b.html", "c.txt"]
    causes = [failure.cause for failure in read_documents([tmp_path / "gone", tmp_path / "store"])]
    assert causes == ["no such file or directory", "the folder holds no files to read"]


def nested(depth):
    return zipped({"a": nested(depth - 1), "b": nested(depth - 1)}) if depth else b"Some text."


REFUSED = {
    "empty.txt": (b"", "the file is empty"),
    "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary file"),
    "login.pdf": (b"<html>Please sign in</html>", "the name says a PDF"),
    "cut.xlsx": (SAVED_AS["a.xlsx"][:2000], "cut short"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "header.csv": (b"title,text\n", "no records"),
    "deep.zip": (nested(limits.MAX_NESTING + 1), "nested deeper than the limit"),
    "bomb.jsonl.gz": (gzip.compress(b'{"text": "a"}\n' * 10**5) * 200, "unpacks to more than the limit"),
    "deep.json": (b'{"a":' * 10**5, "too deeply nested"),
    "line.txt": (b"x" * (limits.MAX_DOCUMENT_CHARACTERS + 1), "longer than the limit"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_bad_files_get_one_line(read, name):
    documents, (failure,) = read(name, REFUSED[name][0])
    assert not documents and failure.startswith(name) and REFUSED[name][1] in failure


def test_the_unpacked_size_is_shared_by_all_members(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 500_000)
    member = gzip.compress(b"One more sentence. " * 10_000)
    documents, (failure,) = read("many.zip", zipped({f"{n}.gz": member for n in range(20)}))
    assert len(documents) < 5 and failure.startswith("many.zip: it unpacks to more")


def test_json_lines_imports_no_other_format(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINE, encoding="utf-8")
    script = (
        "import sys; from dealgraph.documents.readers import *; list(read_documents(sys.argv[1:])); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True).stdout.split()
    assert "dealgraph.documents.readers.json_records" in modules
    assert not {"lxml", "trafilatura", "pypdfium2", "dateutil", "feedparser", "numpy"} & set(modules)
