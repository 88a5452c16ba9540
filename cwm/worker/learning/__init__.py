"""Learning a network by self-play on a kernel."""
