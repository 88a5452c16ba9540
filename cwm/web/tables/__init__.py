"""Games in progress, each on a thread of its own."""
