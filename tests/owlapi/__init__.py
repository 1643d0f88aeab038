"""OWLAPI, which is Protégé's parser, and HermiT. Tests that use them carry `@pytest.mark.system`.

from tests import owlapi

report = owlapi.check(owlapi.with_ontology(triples, tmp_path / "all.owl"))
assert report.violations == []
"""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from dealgraph.ontology.terms import DEFAULT_BASE, ontology_triples, prefixes

# Debian's libowlapi-java and the libraries that it needs, in /usr/share/java.
_JARS = (
    "owlapi-* rdf4j-* guava caffeine hppcrt commons-* http* jackson-* jsonld-java jsr305 atinject-jsr330-api xz "
    "slf4j-api slf4j-nop"
)


@dataclass
class Report:
    iri: str | None = None
    classes: int = 0
    individuals: int = 0
    # Empty when the document is OWL 2 DL.
    violations: list[str] = field(default_factory=list)


def check(source):
    """Loads a `Path` or a URL with OWLAPI. Raises RuntimeError when it cannot."""
    return check_all([source])[0]


def check_all(sources):
    """One report a source, for the cost of starting Java once."""
    urls = [source.resolve().as_uri() if isinstance(source, Path) else source for source in sources]
    jars = {str(jar.resolve()) for name in _JARS.split() for jar in Path("/usr/share/java").glob(f"{name}.jar")}
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]
    java = subprocess.run(
        ["java", *options, "-cp", os.pathsep.join(sorted(jars)), Path(__file__).with_name("Check.java"), *urls],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    if java.returncode:
        raise RuntimeError(f"OWLAPI (Debian: default-jdk-headless, libowlapi-java) failed:\n{java.stderr[:3000]}")
    reports = []
    for key, _, value in (line.partition("\t") for line in java.stdout.splitlines()):
        if key == "loaded":
            reports.append(Report())
        elif key == "violation":
            reports[-1].violations.append(value)
        else:
            setattr(reports[-1], key, value if key == "iri" else int(value))
    return reports


def with_ontology(triples, path, base=DEFAULT_BASE):
    """Writes the ontology and the triples as one file: OWLAPI reads data by the declarations in the same document."""
    serialize(dict.fromkeys([*ontology_triples(base), *triples]), path, RdfFormat.RDF_XML, prefixes=prefixes(base))
    return path


def is_coherent(path):
    """Whether HermiT finds an RDF/XML file consistent, and every class in it able to have a member."""
    import owlready2

    world = owlready2.World()
    try:
        with path.open("rb") as file:
            world.get_ontology(path.resolve().as_uri()).load(fileobj=file, format="rdfxml", only_local=True)
        owlready2.sync_reasoner_hermit(world, debug=0)
        return not list(world.inconsistent_classes())
    except owlready2.OwlReadyInconsistentOntologyError:
        return False
    finally:
        world.close()
