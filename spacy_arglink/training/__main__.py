"""`python -m spacy_arglink.training`, which `project.yml` calls."""

from ..cli.failures import run_step
from ..cli.steps import app

if __name__ == "__main__":
    run_step(app)
