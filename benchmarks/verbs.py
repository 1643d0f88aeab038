"""The most frequent verbs in sentences about money, and how many of the finance verbs among them the ontology has.

python benchmarks/verbs.py DATA EN_CORE_WEB_SM [--corpus modern]
"""

# The peers are in the `benchmark` extra, which the tests do not install.
# pyright: reportMissingImports=false

import argparse
import json
import lzma
import random
import re
from collections import Counter
from pathlib import Path

import spacy

from dealgraph.documents.sentences import split_sentences
from dealgraph.ontology.lexicon import predicates

MONEY = re.compile(
    r"(?:[$€£¥₹]|\bRs\.?)\s?\d"
    r"|\d (?:(?:m|b|tr)illion )?(?:euros?|dollars?|pounds?|yen|yuan|francs?|crowns?|rupees?|won|reais)\b"
)

# Model-labelled. In money sentences, a finance verb's usual sense is to pass, promise, owe, hold or price money or
# property. Verbs that report or compare a figure (post, total, rise, cut) are none.
FINANCE = """
accept acquire afford allocate assume auction award back bail bet bid borrow buy charge collect combine commit
compensate contract contribute cost cover deposit divest donate draw earmark earn exchange extend fetch finance fine
fund gain generate get give grant guarantee inject insure invest issue lease lend license list loan lose make mature
merge net obtain offer order owe own pay pledge price provide pump purchase raise receive recover redeem refinance
repay repurchase rescue restructure return save secure sell settle sign spend subscribe supply support swap take tap
trade transfer value win write yield
"""


def money_sentences(corpus: Path) -> list[str]:
    with lzma.open(corpus, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    sentences = (span.of(text) for text in texts for span in split_sentences(text))
    # Wire stories repeat their sentences from one update to the next.
    return list(dict.fromkeys(sentence for sentence in sentences if MONEY.search(sentence)))


def count_verbs(sentences: list[str], model: Path) -> Counter[str]:
    tagger = spacy.load(model, exclude=["parser", "ner"])
    return Counter(token.lemma_.lower() for doc in tagger.pipe(sentences) for token in doc if token.pos_ == "VERB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("model", type=Path, help="the folder of spaCy's en_core_web_sm that holds config.cfg")
    parser.add_argument("--corpus", default="reuters", help="the name of a file under news/")
    parser.add_argument("--sentences", type=int, default=20_000, help="the size of the sample")
    parser.add_argument("--top", type=int, default=200)
    options = parser.parse_args()

    sentences = money_sentences(options.data / "news" / f"{options.corpus}.jsonl.xz")
    sample = random.Random(0).sample(sentences, min(options.sentences, len(sentences)))
    top = dict(count_verbs(sample, options.model).most_common(options.top))
    # Tagging leaves particles out, so "bail" stands for "bail out".
    known = {name.partition("_")[0] for name in predicates()}
    finance = [verb for verb in top if verb in FINANCE.split()]
    groups = {
        "finance verbs in the ontology": [verb for verb in finance if verb in known],
        "finance verbs missing": [verb for verb in finance if verb not in known],
        "other verbs": [verb for verb in top if verb not in finance],
    }
    print(f"{len(sample):,} of {len(sentences):,} money sentences")
    for name, verbs in groups.items():
        print(f"\n{name}: {', '.join(f'{verb} {top[verb]}' for verb in verbs)}")
    covered = len(known.intersection(finance))
    print(f"\ncoverage: {covered} of {len(finance)} ({covered / max(len(finance), 1):.1%}) in the top {len(top)}")


if __name__ == "__main__":
    main()
