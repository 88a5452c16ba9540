"""Code that watches a pack's own, and reports what it did."""
