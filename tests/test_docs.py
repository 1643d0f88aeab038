import doctest
import re
from dataclasses import fields
from pathlib import Path

import pytest

from dealgraph.app.analysis import REPORT_DEFAULTS
from dealgraph.app.cli import main
from dealgraph.app.commands import reading
from dealgraph.app.settings import SETTINGS, SHIPPED
from dealgraph.extractors.model import ExtractorSettings
from dealgraph.extractors.relations.model import RelationSettings
from dealgraph.kg.export import FORMATS
from dealgraph.kg.fusion import FusionSettings
from dealgraph.kg.listing import SORTS
from dealgraph.kg.selection import Selector
from dealgraph.summarizers.calls import METHODS as CALL_METHODS
from dealgraph.summarizers.calls import CallSettings
from dealgraph.summarizers.reports import METHODS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>> " in page.read_text(encoding="utf-8")], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_is_documented():
    assert set(re.findall(r"(?m)^\| `dealgraph (\w+)", COMMANDS)) == set(main.commands)


def test_every_setting_is_declared_and_documented_with_its_default():
    owners = ExtractorSettings, RelationSettings, CallSettings, FusionSettings
    defaults = {f.name: f.default for owner in owners for f in fields(owner)} | REPORT_DEFAULTS
    defaults["method"] += f"`, `{defaults.pop('call_method')}"
    assert {setting.name for setting in SETTINGS} == set(defaults)
    for setting in SETTINGS:
        default = SHIPPED if setting.kind is Path else defaults[setting.name]
        written = {True: "on", False: "off"}[default] if setting.kind is bool else f"`{default}`"
        assert f"| `{setting.option}` | {written if default is not None else 'none'} |" in COMMANDS


def test_choices_that_help_spells_out_without_imports_are_the_real_ones():
    kinds = {setting.name: setting.kind for setting in SETTINGS}
    assert (kinds["method"], kinds["selector"]) == (METHODS + CALL_METHODS, tuple(Selector))
    assert tuple(FORMATS) == reading._FORMATS
    assert {sort.lstrip("-") for sort in reading._SORTS} == set(SORTS)
