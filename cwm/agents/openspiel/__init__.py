"""OpenSpiel's searches as opponents and as the benchmark's baseline."""
