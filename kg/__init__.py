"""The knowledge graph: its store, its RDF, entity identity and the fusing of claims into deals."""
