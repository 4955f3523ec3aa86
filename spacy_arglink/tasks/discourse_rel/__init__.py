"""Discourse relations between pairs of spans (Liu et al., 2020)."""
