"""Names, and the relations that a sentence states between them, in English and Portuguese."""
