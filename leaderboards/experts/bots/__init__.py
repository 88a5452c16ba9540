"""The specialists, each a `py:` agent that is given only its own view."""
