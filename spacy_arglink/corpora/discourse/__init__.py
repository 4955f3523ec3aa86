"""Corpora of discourse relations."""
