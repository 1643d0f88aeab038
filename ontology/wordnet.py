"""WordNet 3.0 through NLTK, from NLTK's own data or from a plain folder."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from .seeds import BuildError

DEBIAN_FOLDER = Path("/usr/share/wordnet")
POSSESSION = "verb.possession"


class WordNet(WordNetCorpusReader):
    def open(self, file: str) -> Any:
        # Debian ships no `lexnames`. Of its 45 lexicographer files only number 40 matters here.
        if file == "lexnames":
            return io.StringIO("".join(f"{n} {POSSESSION if n == 40 else 'other'} 0\n" for n in range(45)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """The base class maps senses to NLTK's own copy here, which only other languages need."""

    def close(self) -> None:
        for file in self._data_file_map.values():
            file.close()

    def irregular_forms(self, verb: str) -> list[str]:
        return [form for form, lemmas in self._exception_map["v"].items() if verb in lemmas]


@contextmanager
def open_wordnet(folder: Path | None = None) -> Iterator[WordNet]:
    """Without a folder: NLTK's downloaded WordNet, else Debian's."""
    root = folder or _installed()
    if isinstance(root, Path):
        root = str(root.resolve())
        # NLTK reads only under the folders on its path.
        nltk.data.path.append(root)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            wordnet = WordNet(root, None)
    except OSError as error:
        raise BuildError(f"{root} is not a WordNet folder: {error}") from error
    try:
        if wordnet.get_version() != "3.0":
            raise BuildError(f"{root} holds WordNet {wordnet.get_version()}, and the seeds name senses of 3.0")
        yield wordnet
    finally:
        wordnet.close()


def _installed() -> Any:
    for resource in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(resource)
        except LookupError:
            continue
    if DEBIAN_FOLDER.is_dir():
        return DEBIAN_FOLDER
    raise BuildError(
        "found no WordNet: run `python -m nltk.downloader wordnet` or `apt install wordnet-base`, or give --wordnet"
    )
