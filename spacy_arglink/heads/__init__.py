"""What the three trainable components share."""
