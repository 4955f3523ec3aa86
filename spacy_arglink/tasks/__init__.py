"""A folder for each head. Tasks meet only through the Doc."""
