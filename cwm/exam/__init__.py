"""Sets LLMs rulebooks that have referees, and ranks them as writers of world models."""
