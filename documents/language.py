"""Which language a text is in."""

import pycld2

# Below this, names outweigh words: one English headline in a thousand comes out as Danish or Scots.
_FEWEST_CHARACTERS = 120
_SAMPLE = 400
# The detector's codes that are not ISO 639-1, though one exists or the "language" is English to any reader.
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "sco": "en"}


def language_of(text: str) -> str | None:
    """An ISO 639-1 code, or None when the text is too short or too mixed to tell."""
    # A letter of an East Asian script says as much as three of ours, and takes three bytes.
    if len(text[:_FEWEST_CHARACTERS].encode(errors="ignore")) < _FEWEST_CHARACTERS:
        return None
    # Covers and headers are full of names, so the sample also takes from further in.
    step = max(len(text) // 3, _SAMPLE)
    sample = " ".join(" ".join(text[start : start + _SAMPLE] for start in (0, step, 2 * step)).split())
    if not sample.isprintable():
        sample = "".join(filter(str.isprintable, sample))  # the detector refuses control characters
    reliable, letters, ((_, code, _, _), *_) = pycld2.detect(sample, isPlainText=True)
    code = _ISO_CODES.get(code) or str(code)
    return code if reliable and letters >= _FEWEST_CHARACTERS and len(code) == 2 and code != "un" else None
