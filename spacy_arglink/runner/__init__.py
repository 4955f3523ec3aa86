"""Running a pipeline on many documents: inputs, batches, workers, outputs and resuming."""
