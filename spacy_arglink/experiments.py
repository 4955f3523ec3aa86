"""`python -m spacy_arglink.experiments`, which `project.yml` calls."""

from .cli.failures import run_step
from .cli.papers import app

if __name__ == "__main__":
    run_step(app)
