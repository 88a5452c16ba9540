"""A model held to the true game: to records, and to a referee played beside it."""
