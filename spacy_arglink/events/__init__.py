"""Events: the ontology, the trigger finder and the argument linker."""
