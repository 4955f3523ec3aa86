"""Other people's formats, one module each. Nothing here imports torch."""
