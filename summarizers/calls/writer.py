"""Runs FLAN-T5, with its adapter merged in, on CTranslate2."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from filelock import FileLock
from huggingface_hub import cached_assets_path
from tokenizers import Tokenizer

from .settings import ModelMissing, digest

_LONGEST_PROMPT = 384
_BATCH = 32


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_PROMPT)
    return tokenizer


def merged_model(size: str, adapter: Path | None) -> Path:
    """The folder of the model ready to run. The first process to ask makes it, and the others wait."""
    try:
        cache = cached_assets_path("dealgraph", "calls", f"ctranslate2-{ctranslate2.__version__.partition('.')[0]}")
        folder = cache / f"{size}-{digest(adapter) if adapter else 'plain'}"
        if not folder.is_dir():
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    _make(size, adapter, folder)
    except OSError as error:
        raise ModelMissing(
            f"the model for earnings calls cannot be cached ({error}); HF_HOME sets the place"
        ) from error
    return folder


def _make(size: str, adapter: Path | None, folder: Path) -> None:
    from .hub import fetch_base

    base = fetch_base(size)
    from .conversion import convert

    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    convert(base, adapter, draft)
    draft.rename(folder)


class Writer:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._model = ctranslate2.Translator(str(folder), device="auto", intra_threads=1)

    def write(self, prompts: Sequence[str], longest: int, openings: Sequence[str] = (), shortest: int = 1) -> list[str]:
        """The likeliest answer to each prompt, of `shortest` to `longest` tokens, from its opening if given."""
        results = self._model.translate_batch(
            [self._tokenizer.encode(prompt).tokens for prompt in prompts],
            target_prefix=[self._tokenizer.encode(opening).tokens[:-1] for opening in openings] or None,
            beam_size=1,
            max_batch_size=_BATCH,
            min_decoding_length=shortest,
            max_decoding_length=longest,
            disable_unk=True,
            return_end_token=True,
        )
        return [self._text(result.hypotheses[0]) for result in results]

    def _text(self, tokens: list[str]) -> str:
        """An answer that was cut off keeps only its whole sentences."""
        text = (
            self._tokenizer.decode([self._tokenizer.token_to_id(token) or 0 for token in tokens])
            .strip()
            .replace(" %", "%")
        )
        return text if tokens[-1:] == ["</s>"] else text.rpartition(". ")[0]
