"""`teach`: new event types from a few examples, by linear models on the frozen shipped weights."""
