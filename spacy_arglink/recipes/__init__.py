"""What `project.yml` runs: the shipped weights' data, packaging and the papers' tables."""
