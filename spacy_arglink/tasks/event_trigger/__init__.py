"""Finding and typing the words that report events."""
