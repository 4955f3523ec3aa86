"""thinc's PyTorch shim, devices, threads and number formats."""
