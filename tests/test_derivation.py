"""Whatever the history of a store, it equals one that is built at once from what it now holds."""

import random
from collections import Counter
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dealgraph.documents.claim import Role
from dealgraph.documents.relation import Stance, Tie
from dealgraph.kg import derive, features, ledger
from dealgraph.kg.catalog import Catalog
from dealgraph.kg.changes import Touched
from dealgraph.kg.entity_lists import Listed
from dealgraph.kg.features import SHADOW_COLUMN, records_of
from dealgraph.kg.fusion import FusionSettings, Rulings, fuse
from dealgraph.kg.grouping import Group, Story, closeness
from dealgraph.kg.records import Action, DealParty, Decision, Findings, Stage
from dealgraph.kg.records import Testimony as Stored
from dealgraph.kg.store import Store
from dealgraph.kg.writer import Writer
from tests.stores import Said, Told, put, quads

FIRMS = [
    "Acme Corp=AC@ACM", "Acme", "AC", "Acme AG", "Acme Systems Inc=Acme", "Acme Motor Corp@ACM", "Bolt Inc", "Bolt",
    "Bolt Steel", "Cask Dyne Ltd=Cask", "Cask", "Cask Dyne Inc", "Ada B. King", "Ada B King", "Ada King", "Brazil",
    "Eddy Plc@EDDY3", "EDDY4", "Big Eddy",
]  # fmt: skip
ENDS = [*FIRMS, "person:Ada King=King", "person:King", "person:Bo Lund", "place:Brasil", "place:Bolt"]
DAYS = ["2008-01-10", "2008-02-10", "2008-09-01", "2011-05-01", None]
PRICES = ["$5 billion", "$5.2 billion", "$4 billion", "1 billion euros for a stake", "a secret"]
LISTS = [Listed(("Eddy", "Big Eddy"), ("EDDY3",)), Listed(("Bolt Inc", "Cask"), (), ("cik:1",)), Listed(("Acme AG",))]
DERIVED = {
    "names": "*", "entities": "key, record", "name_uses": "*", "alias_uses": "*", "openings": "*", "bonds": "*",
    "links": "*", "deals": "*", "deal_parties": "*", "connections": "*", "claims": "key, deal",
    "entity_ranks JOIN entities USING (n)": "key, mentions, type", "predicate_uses WHERE deals": "*",
    "mentions JOIN documents USING (n)": "name, key, is_party",
    "meta WHERE name IN ('ties', 'relations') AND 0 + value": "*",
}  # fmt: skip


def article(chance, firms, number):
    """A deal and a relation in one text."""
    payer, target, payee = chance.sample(firms, 3)
    said = Said(
        chance.choice(DAYS),
        f"It is {chance.choice(PRICES)}, says source {chance.randrange(9)}.",
        payer if chance.random() < 0.85 else "",
        target,
        payee if chance.random() < 0.2 else "",
        chance.choice(["proposed", "agreed", "completed", "cancelled"]),
        chance.choice(["acquisition", "acquisition", "loan"]),
        chance.choice(["published", "published", None, "2007"]),
        chance.choice([0.5, 0.9]),
        title=f"Report {number}",
    )
    subject, other = chance.sample(ENDS, 2)
    told = Told(None, subject, "is", other, chance.choice([None, *list(Tie)[:4]]), chance.choice(list(Stance)))
    deal, relation = said.findings(), told.findings()
    return said.document(), Findings(deal.versions | relation.versions, deal.claims, relations=relation.relations)


def tables(catalog):
    return {table: set(catalog.execute(f"SELECT {columns} FROM {table}")) for table, columns in DERIVED.items()}


def change(chance, writer, held, firms, number):
    """Makes one random change, and notes it in `held`."""
    luck, articles = chance.random(), held["articles"]
    if luck < 0.15 and articles:
        writer.remove(key := chance.choice(sorted(articles)), erase=False)
        del articles[key]
    elif luck < 0.25 and articles:
        document, findings = articles[key := chance.choice(sorted(articles))]
        articles[key] = document, replace(findings, relations=article(chance, firms, 0)[1].relations)
        stages = chance.choice([findings.versions, {Stage.RELATIONS: "by-hand"}])
        writer.shelf.update(document, replace(articles[key][1], versions=stages))
    elif luck < 0.28:
        held["list"] = chance.sample(LISTS, chance.randrange(4))
        writer.load_list("list", held["list"])
    elif luck < 0.32:
        action, claims = chance.choice(list(Action)), writer.catalog.column("SELECT key FROM claims ORDER BY key")
        names = [name.split("=")[0].split("@")[0] for name in chance.sample(FIRMS, 1 + (action == Action.MERGE))]
        anchors = {"names": tuple(names)} if action in (Action.MERGE, Action.SPLIT) else {"claims": tuple(claims[:1])}
        writer.decide(Decision(action, datetime.fromtimestamp(number, UTC), "editor", **anchors))
    elif luck < 0.34 and (decisions := writer.catalog.decisions()):
        writer.undo(chance.choice(decisions).key)
    else:
        document, findings = article(chance, firms, number)
        articles[document.key] = document, findings
        writer.shelf.put(document, findings)


def fill(writer, held, decisions):
    writer.load_list("list", held["list"])
    for made in decisions:
        writer.decide(made)
    for document, findings in held["articles"].values():
        writer.shelf.put(document, findings)


@contextmanager
def in_memory():
    """A writer that never publishes."""
    with closing((catalog := Catalog(Path(":memory:"))).connection):
        catalog.create()
        yield Writer(catalog, None)


def derive_only(writer):
    touched, writer.shelf.touched = writer.shelf.touched, Touched()
    derive.derive(writer.catalog, touched, FusionSettings())


@settings(max_examples=8, suppress_health_check=[HealthCheck.too_slow])
@given(st.integers(0, 10**6))
def test_any_history_gives_the_graph_of_a_build_at_once(tmp_path_factory, seed):
    chance, held = random.Random(seed), {"articles": {}, "list": []}
    store = Store(tmp_path_factory.mktemp("history"))
    with store.write(create=True) as writer:
        for number in range(40):
            change(chance, writer, held, FIRMS, number)
            if chance.random() < 0.2:
                writer.publish()
        decisions = writer.catalog.decisions()
    with (at_once := Store(tmp_path_factory.mktemp("at-once"))).write(create=True) as writer:
        fill(writer, held, decisions)
    assert quads(store) == quads(at_once)


@settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
@given(st.integers(0, 10**6))
def test_any_history_gives_the_catalog_of_a_build_at_once(seed):
    chance, held = random.Random(seed), {"articles": {}, "list": []}
    firms = chance.sample(FIRMS, chance.choice([4, 8, len(FIRMS)]))
    with pytest.MonkeyPatch.context() as patch, in_memory() as writer:
        patch.setattr(derive, "CORES_AT_ONCE", chance.choice([1, 3, 100]))
        patch.setattr(derive, "DOCUMENTS_AT_ONCE", chance.choice([1, 3, 100]))
        for number in range(chance.choice([15, 70])):
            change(chance, writer, held, firms, number)
            if chance.random() < 0.5:
                derive_only(writer)
        derive_only(writer)
        catalog = writer.catalog
        found, decisions = tables(catalog), catalog.decisions()
        records = records_of(catalog.stories("document", set(held["articles"])))
        fused = fuse(records, FusionSettings(), Rulings.of(decisions))
        assert {deal.key: deal for deal in fused} == {key: catalog.deal(key) for key, *_ in found["deals"]}
    with in_memory() as writer:
        fill(writer, held, decisions)
        derive_only(writer)
        assert found == tables(writer.catalog)


def test_a_growing_deal_has_its_rivals_fused_again_only_when_that_can_change_them(monkeypatch):
    fused = []
    monkeypatch.setattr(ledger, "fuse", lambda records, *rest: fused.append(len(records)) or fuse(records, *rest))
    rivals = [Said("2008-01-10", f"Acme pays $5 billion for {name}.", "Acme Corp", name) for name in ("Cask", "Eddy")]
    reports = [Said("2008-01-10", f"Acme pays $5 billion, says {n}.", "Acme Corp", "Bolt Inc") for n in range(400)]
    with in_memory() as writer:
        keys = set()
        for number, said in enumerate(rivals + reports):
            keys.add(said.document().key)
            writer.shelf.put(said.document(), said.findings())
            if number < 40 or number > 395:
                derive_only(writer)
                for deal in fuse(records_of(writer.catalog.stories("document", keys)), FusionSettings(), Rulings()):
                    assert writer.catalog.deal(deal.key) == deal
    assert 3 in fused[3:] and fused[-3:] == [1, 1, 1]


def test_the_shadow_column_is_that_of_the_feature():
    with in_memory() as writer:
        writer.shelf.put(*(pair := article(random.Random(0), FIRMS, 0)))
        derive_only(writer)
        (record,) = records_of(writer.catalog.stories("document", [pair[0].key]))
    assert list(record.claim_features(record.claims[0]))[SHADOW_COLUMN] == "overshadowed"


@given(st.integers(0, 10**6))
def test_a_price_is_supported_by_the_voices_that_are_close_to_it(seed):
    chance = random.Random(seed)
    with pytest.MonkeyPatch.context() as patch, in_memory() as writer:
        patch.setattr(features, "_PRICES_AT_ONCE", 2)
        for number in range(chance.randint(1, 9)):
            price = chance.choice(["$100 million", "$95 million", "$99.5 million", "66 million euros", "a secret"])
            said = Said(chance.choice(DAYS), f"It is {price}, says {number}.", "Acme Corp", "Bolt Inc")
            writer.shelf.put(said.document(), said.findings())
        derive_only(writer)
        stories = writer.catalog.stories("key", writer.catalog.column("SELECT key FROM claims"))
        record = features.Record([claim for story in stories for claim in story])
        prices = [price for voice in record.voices if (price := record.prices[voice.key])]
        for claim in record.claims:
            ratios = [closeness(record.prices[claim.key], price) or 0 for price in prices]
            for name, least in (("values ratio", 0.995), ("close values ratio", 0.95)):
                share = sum(ratio >= least for ratio in ratios) / len(ratios) if ratios else -1
                assert record.claim_features(claim)[name] == pytest.approx(share)


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_a_growing_group_knows_its_common_parties_and_its_nearest_day(seed):
    chance, group, counts = random.Random(seed), Group(), Counter()
    claims = [Said(None, "$5.", when=when).findings().claims[0] for when in ("2007", "2008-03", "2008-03-09", "2010")]
    for number in range(150):
        if number % 25 == 0:
            weights = [chance.random() ** 3 for _ in "abcd"]
        counts[payer := chance.choices("abcd", weights)[0]] += 1
        parties = (DealParty(Role.PAYER, payer, payer),)
        group.stories.append(Story([Stored(str(number), "", None, "", 0, "", chance.choice(claims), parties)]))
        group.tally()
        assert group.sides.payers == {name for name, count in counts.items() if count >= max(counts.values()) / 4}
        start = group.stories[0].period[0] + chance.randint(-900, 900)
        end = start + chance.choice([0, 30, 364])
        gaps = [max(story.period[0] - end, start - story.period[1], 0) for story in group.stories]
        assert group.days_from((start, end)) == min(gaps)


def test_documents_follow_a_name_to_its_new_entity(tmp_path):
    early = [Told("2008-01-10", "Acme", "owns", "Bolt Inc", "owns"), Said("2008-01-11", "$5 billion.", "Acme", "Cask")]
    late = [Said(f"2008-02-1{n}", f"${n} billion.", "Acme Corp=Acme", "Eddy Plc") for n in (1, 2, 3)]
    assert any("/entity/acme>" in quad for quad in quads(put(tmp_path / "steps", *early)))
    found = quads(put(tmp_path / "steps", *late))
    assert found == quads(put(tmp_path / "at-once", *early, *late))
    assert not any("/entity/acme>" in quad for quad in found)
