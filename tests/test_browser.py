"""The pages in real Chromium, from the real server."""

import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browsing import CALLS, MARKUP, NEWS, REPORT, TOLD, wider_world
from tests.serving import serving

pytestmark = pytest.mark.system
expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(wider_world(tmp_path_factory.mktemp("browser")).path, "--curate") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, server):
    """Fails the test on any script error, blocked resource, dialog or request to another server."""

    @contextmanager
    def visiting(path, **options):
        with browser.new_context(base_url=server.url, **options) as context:
            page, faults = context.new_page(), []
            page.on("pageerror", lambda error: faults.append(error))
            page.on("dialog", lambda dialog: faults.append(dialog))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
            page.goto(path)
            yield page
            assert not faults

    return visiting


def test_search_suggests_and_works_by_keyboard(visit):
    with visit("deals") as page:
        page.keyboard.press("/")
        page.keyboard.type("cra")
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["Crane Bank3 deals, 1 connection"])
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Crane Bank")


def test_filtering_downloading_and_showing_as_sparql(visit):
    with visit("deals") as page:
        page.get_by_label("Party").fill("acm")
        page.get_by_role("option", name="Acme Corp").click()
        page.get_by_label("From $").fill("1bn")
        page.keyboard.press("Enter")
        expect(page.locator("td.name")).to_have_count(2)
        with page.expect_download() as download:
            page.get_by_text("Download CSV").click()
        assert len(download.value.path().read_text().splitlines()) == 3
        page.get_by_text("Show as SPARQL").click()
        expect(page.locator(".CodeMirror")).to_be_visible()
        page.get_by_role("button", name="Run").click()
        expect(page.locator("#results tbody tr")).to_have_count(2)
        with page.expect_popup() as popup:  # the URI names port 7171, and the link leads here
            page.locator("a.iri").first.hover()
            expect(page.locator("a.iri").first).to_have_attribute("href", re.compile("^/deal/"))
            page.locator("a.iri").first.click()
        expect(popup.value.locator("h1")).to_have_text("Acquisition of Elm Foods by Acme Corp")


def test_the_editor_completes_nothing_shows_errors_and_lets_tab_pass(visit):
    with visit("query") as page:
        page.locator(".CodeMirror").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("SELECT * { ?s foaf:na")
        page.keyboard.press("Control+Space")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".errorResult")).to_contain_text("not valid SPARQL")
        assert page.evaluate("Object.keys(editor.autocompleters)") == []
        page.keyboard.press("Control+a")
        page.keyboard.insert_text("SELECT ?title { ?document dcterms:title ?title }")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Run")).to_be_focused()
        page.keyboard.press("Enter")
        expect(page.locator("#results tbody")).to_contain_text(f"{MARKUP} pays")


def test_a_click_on_a_summary_line_shows_its_passage(visit):
    with visit(f"page/document/{REPORT.key}") as page:
        page.get_by_text("Sales are up 10%.").click()
        expect(page.locator("#line-1 .passage")).to_be_visible()
        expect(page.locator(".text .shown")).to_have_text("Sales rose by a tenth.")
        page.get_by_text("Margins to widen.").click()
        page.locator("#line-2").get_by_text("Show in the text").click()
        expect(page.locator(".text .passage:has(:target)")).to_be_in_viewport()


def test_the_keyboard_leads_from_a_person_to_all_the_evidence_and_its_place(visit):
    with visit("deals") as page:
        page.keyboard.press("/")
        page.keyboard.type("lund")
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["Bo Lundperson · 1 connection"])
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="3 reports on Acme Corp").press("Enter")
        expect(page.locator("#standing")).to_contain_text("Former.")
        page.get_by_role("link", name="News of 2008-03-05").press("Enter")
        expect(page.locator(".text .passage:has(:target)")).to_have_text("Bo Lund once ran Acme Corp.")


def test_a_figure_leads_to_its_bullet_and_its_words_in_the_transcript(visit):
    with visit("page/entity/acme") as page:
        page.get_by_role("link", name="$1.42bn").click()
        expect(page.locator("#line-1 .given")).to_have_text("Revenue · Q1 2021 · $1.42bn reported")
        expect(page.locator(".text .shown")).to_have_text("Revenue was $1.42 billion.")


def test_the_editor_runs_the_query_of_a_heading(visit):
    with visit("page/entity/acme/relations?under=owns") as page:
        page.get_by_text("Show as SPARQL").click()
        expect(page.locator(".CodeMirror")).to_be_visible()
        page.get_by_role("button", name="Run").click()
        expect(page.locator("#results tbody tr")).to_have_count(2)


@pytest.mark.parametrize("scripts", [True, False])
def test_accepting_and_undoing_take_one_click_each(visit, scripts):
    with visit("candidates", java_script_enabled=scripts) as page:
        page.get_by_label("Company").fill("Bolt Labs")
        page.keyboard.press("Enter")
        page.locator("article", has_text="$900m").get_by_role("button", name="Accept").click()
        expect(page.locator(".best")).to_contain_text("$900m")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".best")).to_contain_text("$1bn")


def test_every_page_fits_a_phone(visit):
    with visit("deals", viewport={"width": 340, "height": 700}, color_scheme="dark") as page:
        deal = page.locator("td.name a").first.get_attribute("href")
        paths = ["/", "deals", deal, deal.replace("deal", "claim"), "page/entity/acme", "candidates?party=Acme"]
        paths += ["documents", f"page/document/{NEWS[-1].document().key}", f"page/document/{REPORT.key}"]
        paths += [f"page/document/{document.key}" for document in (CALLS[1][0], TOLD[-1].document())]
        paths += ["entities", "page/entity/ada-king_person", "page/entity/acme/relations", "page/entity/acme/figures"]
        page.goto("page/connection/acme..fjord-as")
        paths += [page.url, page.get_by_role("link", name="Relation", exact=True).get_attribute("href")]
        for path in (*paths, "search?q=a", "page/ontology", "query", "decisions", "hidden", "nowhere"):
            page.goto(path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
