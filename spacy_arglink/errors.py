"""The error that bad input raises."""


class ArglinkError(ValueError):
    """Bad input or a wrongly assembled pipeline. The message says where, and what to do."""
