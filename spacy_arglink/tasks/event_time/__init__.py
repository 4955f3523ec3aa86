"""Finding when events happened."""
