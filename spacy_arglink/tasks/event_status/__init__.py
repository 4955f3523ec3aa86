"""Saying whether an event happened."""
