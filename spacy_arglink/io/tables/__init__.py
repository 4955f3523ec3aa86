"""Results as flat tables: which columns each has, and what they hold."""
