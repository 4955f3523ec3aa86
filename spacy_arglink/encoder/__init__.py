"""The shared transformer: windows, adapters, precision, and the component around them."""
