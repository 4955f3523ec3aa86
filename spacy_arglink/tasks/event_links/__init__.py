"""Which event mentions report the same occurrence, and the causes and order of occurrences."""
