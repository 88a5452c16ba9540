"""Compare a model with a referee that has another notation, through a mapping."""
