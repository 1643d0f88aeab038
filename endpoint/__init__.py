"""The web server: SPARQL protocol, linked data and browse pages."""
