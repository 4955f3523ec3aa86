"""Corpora of events and their arguments."""
