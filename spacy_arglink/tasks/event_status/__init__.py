"""Saying whether an event happened, and giving it a user's own attributes."""
