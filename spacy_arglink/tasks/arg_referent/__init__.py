"""Finding the name behind an argument that is a pronoun or a description."""
