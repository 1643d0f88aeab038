"""Every setting, declared once: the command line's options, the Python API's keywords and the docs follow from here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from ..summarizers.calls import METHODS, SIZES

Scope = Literal["extraction", "relations", "reports", "calls", "fusion"]
STORE_SCOPES: tuple[Scope, ...] = get_args(Scope)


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
_CALL_METHOD = "call_method"

SETTINGS = (
    Setting("deals_model", "extraction", Path, "A model made by `train deals`, or 'shipped'."),
    Setting("min_confidence", "extraction", float, "Keep claims at least this likely to be right."),
    Setting("noun_predicates", "extraction", bool, "Take nouns, such as 'acquisition', as predicates."),
    Setting("enforce_roles", "extraction", bool, "Take only the amount that is read as the deal's price."),
    Setting("relations_model", "relations", Path, "A model made by `train relations`, or 'shipped'."),
    Setting("relation_threshold", "relations", float, "Keep relations at least this likely to be right."),
    Setting("method", "reports", ("sections", "hulat1", "hulat2", *METHODS), "How to summarise a report, or a call."),
    Setting("words", "reports", int, "The length of a report's summary."),
    Setting("reports_model", "reports", Path, "A model made by `train reports`, or 'shipped'."),
    Setting("calls_model", "calls", Path, "A model made by `train calls`, or 'shipped'."),
    Setting("model_size", "calls", SIZES, "The size of FLAN-T5, of those that the calls' model has an adapter for."),
    Setting("selector", "fusion", ("forest", "earliest", "latest", "frequent"), "How a deal's best claim is chosen."),
    Setting("deal_threshold", "fusion", float, "Show deals at least this likely to be right."),
    Setting("listed_only", "fusion", bool, "Show only deals whose parties are all in loaded entity lists."),
)


def checked(given: dict[str, Any]) -> dict[str, Any]:
    """The settings that were given; raises ValueError for an unknown name or a bad value."""
    known = {setting.name: setting for setting in SETTINGS}
    if unknown := given.keys() - known.keys():
        raise ValueError(f"unknown setting {min(unknown)!r}; the settings are {', '.join(known)}")
    settings = {name: known[name].check(value) for name, value in given.items() if value is not None}
    # One option names the method for either kind of document, and a store remembers one for each.
    if settings.get("method") in METHODS:
        settings[_CALL_METHOD] = settings.pop("method")
    return settings


def kind_for_method(settings: dict[str, Any]) -> str | None:
    """The kind of document that the chosen method summarises."""
    return "call" if _CALL_METHOD in settings else "report" if "method" in settings else None


def in_scope(settings: dict[str, Any], scope: Scope) -> dict[str, Any]:
    method = {_CALL_METHOD: settings[_CALL_METHOD]} if scope == "calls" and _CALL_METHOD in settings else {}
    return method | {
        setting.name: Path(value) if setting.kind is Path else value
        for setting in SETTINGS
        if setting.scope == scope and (value := settings.get(setting.name, SHIPPED)) != SHIPPED
    }
