"""Results as a self-contained HTML page."""

from .results import render

__all__ = ["render"]
