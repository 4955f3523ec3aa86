"""Corpus readers, the resumable training run, and the export of its weights."""
