"""Rebuilds the OWL file: `python -m dealgraph.ontology.build [SEEDS.toml ...]`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click
from pyoxigraph import RdfFormat, parse

from .lexicon import predicates, read_lexicon
from .seeds import BUNDLED, BuildError, read_seeds
from .terms import OWL_FILE


def build(extra_seeds: Iterable[Path] = (), wordnet_folder: Path | None = None) -> bytes:
    """The OWL file's bytes, which are the same for the same seeds."""
    try:
        from .authoring import author
        from .growth import grow
        from .wordnet import open_wordnet
    except ModuleNotFoundError as error:
        raise BuildError(f'{error}; building needs `pip install ".[ontology]"` in the project') from error

    seeds = read_seeds([*BUNDLED, *extra_seeds])
    with open_wordnet(wordnet_folder) as wordnet:
        return author(grow(seeds, wordnet), seeds.general)


@click.command()
@click.argument("seeds", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--wordnet",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A WordNet 3.0 folder. By default NLTK's data, else /usr/share/wordnet.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=OWL_FILE,
    help="Where to write. By default the package's own oee.owl, which the extractor reads.",
)
def main(seeds: tuple[Path, ...], wordnet: Path | None, output: Path) -> None:
    """Grow the ontology from the bundled seed verbs and those in the SEEDS files."""
    try:
        before = predicates()
    except (OSError, SyntaxError):
        # Rebuilding is the cure for a lost or damaged file.
        before = {}
    try:
        xml = build(seeds, wordnet)
        output.write_bytes(xml)
    except (BuildError, OSError) as error:
        raise click.ClickException(str(error)) from error
    after, _ = read_lexicon(quad.triple for quad in parse(xml, RdfFormat.RDF_XML))
    for name in sorted(after.keys() - before.keys()):
        print(f"added {name} ({after[name].synset}) under {after[name].parent}", file=sys.stderr)
    for name in sorted(before.keys() - after.keys()):
        print(f"removed {name}", file=sys.stderr)
    print(f"wrote {len(after)} predicates to {output}", file=sys.stderr)


if __name__ == "__main__":
    main()
