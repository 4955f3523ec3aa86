"""PropBank's roles for every predicate."""
