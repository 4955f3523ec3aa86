"""Connectives, their arguments, and the relations between clauses."""
