"""Rerunning the papers' tables, which `configs/papers/tables.yml` defines."""
