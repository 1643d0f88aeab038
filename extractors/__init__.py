"""Reads amounts, dates, names and transactions out of text."""
