"""Whether an extracted story is right by a document's labels."""

from ..documents.claim import Kind, Role
from ..extractors.names import parse_name
from ..extractors.story import Story
from .labels import Event, Labelled


def is_judged(story: Story, labelled: Labelled) -> bool:
    anchor = story.readings[0].anchor
    return anchor.amount is None or labelled.judged is None or any(map(anchor.span.overlaps, labelled.judged))


def matching_event(story: Story, labelled: Labelled) -> Event | None:
    """The event with this story's kind, amount, year and parties. Of four names in one role, one may be wrong."""
    return next((event for event in labelled.events if _matches(story, event)), None)


def _matches(story: Story, event: Event) -> bool:
    anchor, (date, _) = story.readings[0].anchor, story.date
    priced_right = anchor.amount is None or any(map(anchor.span.overlaps, event.amounts))
    dated_right = date is None or event.date is None or date.year == event.date.year
    sides = [[_holds({member.name, *member.aliases}, role, event) for member in story.holding(role)] for role in Role]
    parties_right = all(4 * side.count(False) <= len(side) for side in sides)
    return story.kind == event.kind and priced_right and dated_right and parties_right


def _holds(names: set[str], role: Role, event: Event) -> bool:
    cores = {parse_name(name).core for name in names}
    return any(
        (known_role == role or (event.kind != Kind.ACQUISITION and Role.PAYER not in (role, known_role)))
        and not cores.isdisjoint(parse_name(name).core for name in known)
        for known_role, known in event.parties
    )
