"""Summaries whose every line cites its source."""
