"""The command line, settings, the ingest pipeline and the Python API."""
