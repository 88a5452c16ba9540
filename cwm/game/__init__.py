"""The model contract, packs and records."""
