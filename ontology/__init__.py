"""The Ontology of Economic Events: its terms, predicate lexicon and shapes."""
