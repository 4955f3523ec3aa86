"""The kind and sense of a pair of spans, which `discourse_rel` and `clause_rel` both predict."""
