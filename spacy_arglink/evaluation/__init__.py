"""Predicting for scores, matching with gold, intervals, mistakes and tables."""
