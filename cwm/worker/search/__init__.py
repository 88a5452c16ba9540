"""The tree search: one loop, built for either tier."""
