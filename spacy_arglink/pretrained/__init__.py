"""The shipped pipeline: its config, its weights and their loader."""
