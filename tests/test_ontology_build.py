import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from pyoxigraph import RdfFormat, parse

from dealgraph.documents.claim import Kind
from dealgraph.ontology.build import main
from dealgraph.ontology.growth import grow
from dealgraph.ontology.lexicon import predicates, read_lexicon
from dealgraph.ontology.seeds import BUNDLED, BuildError, Entry, Seeds, read_seeds
from dealgraph.ontology.terms import OWL_FILE
from dealgraph.ontology.wordnet import open_wordnet

CHARTER = """
[seeds.charter]
synset = "lease.v.04"
definition = "Hire a ship or an aircraft."
nouns = ["charter"]
"""


@pytest.fixture(scope="module")
def wordnet():
    with open_wordnet() as wordnet:
        yield wordnet


@pytest.fixture
def seed_file(tmp_path):
    def write(text):
        (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return tmp_path / "mine.toml"

    return write


@pytest.mark.system
def test_the_command_rebuilds_the_committed_file(tmp_path):
    command = [sys.executable, "-m", "dealgraph.ontology.build", "--output", "built.owl"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert (tmp_path / "built.owl").read_bytes() == OWL_FILE.read_bytes(), "run python -m dealgraph.ontology.build"


@pytest.mark.system
def test_the_lexicon_reads_back_what_grew(wordnet):
    assert grow(read_seeds(BUNDLED), wordnet) == predicates()


@pytest.mark.system
def test_a_users_seed_reaches_the_lexicon(seed_file, tmp_path):
    result = CliRunner().invoke(main, [str(seed_file(CHARTER)), "--output", str(tmp_path / "mine.owl")])
    assert result.exit_code == 0
    assert "added charter (lease.v.04) under lease" in result.stderr
    grown, _ = read_lexicon(quad.triple for quad in parse(path=tmp_path / "mine.owl", format=RdfFormat.RDF_XML))
    charter = grown.pop("charter")
    assert grown == predicates()
    assert charter.verb_forms == ("charter", "chartered", "chartering", "charters")
    assert charter.noun_forms == ("charter", "charters")
    assert charter.frames == grown["lease"].frames != {}


@pytest.mark.system
def test_a_seed_brings_its_hypernyms_and_sister_terms(wordnet):
    bribe = Entry(synset="bribe.v.01", arguments="payer payee", kinds=(Kind.PAYMENT,))
    grown = grow(Seeds(seeds={"bribe": bribe}, parents={"give": "decrement"}, drop={"prepay.v.01"}), wordnet)
    assert [grown[name].parent for name in ("bribe", "overpay", "pay", "give")] == ["pay", "pay", "give", None]
    # Dropped; a word of many senses; a hyponym's hyponym.
    assert not {"prepay", "charge", "invest"} & grown.keys()


@pytest.mark.system
def test_a_user_can_drop_a_grown_verb(wordnet, seed_file):
    grown = grow(read_seeds([*BUNDLED, seed_file('drop = ["export.v.01"]')]), wordnet)
    assert predicates().keys() - grown.keys() == {"export"}


@pytest.mark.system
def test_every_dropped_sense_and_every_grown_entry_has_an_effect(wordnet):
    seeds = read_seeds(BUNDLED)
    assert seeds.grown.keys() == predicates().keys() - seeds.seeds.keys()
    dropped, seeds.drop = seeds.drop, set()
    assert {predicate.synset for predicate in grow(seeds, wordnet).values()} >= dropped


@pytest.mark.system
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[seeds.charter]", r"charter needs a synset\n  rent.v.04: "),
        ("[seeds.crowdfund]", "WordNet lacks the verb"),
        ('[seeds.charter]\nsynset = "charter.v.99"', "no verb sense"),
        ('[seeds.charter]\nsynset = "charter.v.00"', "no verb sense"),
        ('[seeds.charter]\nsynset = "charter.n.01"', "no verb sense"),
        ('[seeds.sue]\nsynset = "action.v.01"', r"gives sue no place: add one under \[parents\]"),
        ('[seeds.increment]\nsynset = "buy.v.01"', "names a root"),
        ('drop = ["nothing"]', "drop: 'nothing' is no verb sense"),
        ('[parents]\nbuy = "merge"', "makes a circle"),
        ('[parents]\nbuy = "procure"', "under 'procure', which is no predicate"),
        ('[parents]\nprocure = "buy"', "places procure, which no seed grows"),
        ('[grown.procure]\nnouns = ["procurement"]', "describes procure, which no seed grows"),
        ('[general]\nloan = "earn"', "no predicate with the kind loan"),
        (CHARTER + 'kinds = ["loan"]', "charter needs arguments"),
        (CHARTER + 'arguments = "target price"', "needs a payer or a payee"),
        (CHARTER + 'arguments_in.loan = "payer"', "but not that kind"),
    ],
)
def test_a_seed_that_cannot_grow_is_explained(wordnet, seed_file, text, message):
    with pytest.raises(BuildError, match=message):
        grow(read_seeds([*BUNDLED, seed_file(text)]), wordnet)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[seeds.charter", "line 1|end of document"),
        ("[seed.charter]", "unknown field `seed`"),
        ('[seeds."Take over"]', "not a lower-case verb"),
        (CHARTER + 'kinds = ["barter"]', "barter"),
        (CHARTER + 'arguments = "payer buyer"', "must name a party"),
        (CHARTER + 'arguments = "payer payer"', "at most once"),
        (CHARTER + 'roleset = "charter"', "not like 'buy.01'"),
        (CHARTER + 'roleset = "charter.01"', "needs its arguments"),
        ('[seeds.charter]\ndefinition = "a\\fb"', "one line of text"),
        ('[seeds.charter]\nnouns = [""]', "not a word"),
    ],
)
def test_a_bad_seed_file_is_named_with_the_cause(seed_file, text, message):
    with pytest.raises(BuildError, match=rf"mine\.toml: .*({message})"):
        read_seeds([seed_file(text)])


def test_a_failed_build_leaves_the_output_alone(tmp_path):
    output = tmp_path / "kept.owl"
    output.write_text("kept")
    result = CliRunner().invoke(main, ["--wordnet", str(tmp_path), "--output", str(output)])
    assert result.exit_code == 1
    assert "is not a WordNet folder" in result.stderr
    assert output.read_text() == "kept"
