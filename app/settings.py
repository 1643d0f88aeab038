"""Every setting, declared once: the command line's options, the Python API's keywords and the docs follow from here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Scope = Literal["extraction", "summary", "fusion"]


@dataclass(frozen=True, slots=True)
class Setting:
    """`kind` is a type, or the words to choose from. Defaults stand in the code that uses the setting."""

    name: str
    scope: Scope
    kind: type | tuple[str, ...]
    help: str

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: Any) -> Any:
        """The value as a store keeps it."""
        if isinstance(self.kind, tuple):
            expected, is_valid = " or ".join(self.kind), value in self.kind
        elif self.kind is Path:
            expected, is_valid = f"a folder, or {SHIPPED}", value == SHIPPED or Path(value).is_dir()
            value = value if value == SHIPPED else str(Path(value).resolve())
        elif self.kind is float:
            expected, is_valid = "between 0 and 1", isinstance(value, int | float) and 0 <= value <= 1
        elif self.kind is int:
            expected, is_valid = "a whole number above 0", isinstance(value, int) and value > 0
        else:
            expected, is_valid = "true or false", isinstance(value, bool)
        if not is_valid:
            raise ValueError(f"{self.name} must be {expected}, not {value!r}")
        return value


# In place of a model's folder, to go back to the model in the package.
SHIPPED = "shipped"

SETTINGS = (
    Setting("deals_model", "extraction", Path, "A model made by `train deals`, or 'shipped'."),
    Setting("min_confidence", "extraction", float, "Keep claims at least this likely to be right."),
    Setting("noun_predicates", "extraction", bool, "Take nouns, such as 'acquisition', as predicates."),
    Setting("enforce_roles", "extraction", bool, "Take only the amount that is read as the deal's price."),
    Setting("method", "summary", ("sections", "hulat1", "hulat2"), "How to summarise a report."),
    Setting("words", "summary", int, "The length of a report's summary."),
    Setting("reports_model", "summary", Path, "A model made by `train reports`, or 'shipped'."),
    Setting("selector", "fusion", ("forest", "earliest", "latest", "frequent"), "How a deal's best claim is chosen."),
    Setting("deal_threshold", "fusion", float, "Show deals at least this likely to be right."),
    Setting("listed_only", "fusion", bool, "Show only deals whose parties are all in loaded entity lists."),
)


def checked(given: dict[str, Any]) -> dict[str, Any]:
    """The settings that were given; raises ValueError for an unknown name or a bad value."""
    known = {setting.name: setting for setting in SETTINGS}
    if unknown := given.keys() - known.keys():
        raise ValueError(f"unknown setting {min(unknown)!r}; the settings are {', '.join(known)}")
    return {name: known[name].check(value) for name, value in given.items() if value is not None}


def in_scope(settings: dict[str, Any], scope: Scope) -> dict[str, Any]:
    return {
        setting.name: Path(value) if setting.kind is Path else value
        for setting in SETTINGS
        if setting.scope == scope and (value := settings.get(setting.name, SHIPPED)) != SHIPPED
    }
