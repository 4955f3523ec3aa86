"""The environment variables that the package reads."""

ENCODER_VARIABLE = "SPACY_ARGLINK_ENCODER"
PRECISION_VARIABLE = "SPACY_ARGLINK_PRECISION"
