"""How `arglink extract` gets through many documents: batches, workers and resuming."""
