"""Files, format versions, and our own JSON, DocBin, rows and tables."""
