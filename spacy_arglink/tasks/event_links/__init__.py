"""Which event mentions report the same occurrence."""
