"""What the relation model's outputs mean."""

from ...documents.relation import EntityType, Stance, Tie

# A word is outside any name, or begins or continues a name of some type.
TAGS = (None, *((kind, begins) for kind in EntityType for begins in (True, False)))
# A pair is unrelated, or related by a tie or an open phrase, with its first or its second name as the subject.
LINKS = (None, *((tie, forward) for tie in (None, *Tie) for forward in (True, False)))
STANCES = tuple(Stance)

# Columns of a pair's verdict:
LINK = slice(0, len(LINKS))
STANCE = slice(LINK.stop, LINK.stop + len(STANCES))
RELATED = STANCE.stop
VERDICT = RELATED + 1
# Columns of its edges, which have a row for each piece: where the phrase starts and ends.
PHRASE = slice(0, 2)
# RELATED and these answer for a pair that the user gives. Its corpus counts looser links, in longer phrases.
LOOSE_PHRASE = slice(2, 4)
EDGES = 4
