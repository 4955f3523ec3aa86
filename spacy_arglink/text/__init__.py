"""Words and sentences, as the networks read them."""
