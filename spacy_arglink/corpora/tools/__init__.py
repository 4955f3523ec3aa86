"""Annotation tools' exports."""
