"""What the components share: their base classes, layers, metrics and the weights file."""
