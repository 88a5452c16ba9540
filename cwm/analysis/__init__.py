"""A designer's report on a game, from games that the search plays against itself."""
