"""From rules text to a pack."""
