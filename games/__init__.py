"""The bundled game packs, one folder each."""
