"""Discourse relations between pairs of spans."""
