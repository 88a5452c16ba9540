"""Tree search and beliefs. This code runs inside a worker, beside the game's."""
