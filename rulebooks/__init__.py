"""Sample rulebooks and their referees, as data."""
