"""Linking events' arguments (Chen et al., 2020)."""
