"""Trains the model that finds names and relations."""
