"""Our agent against specialists. Run `python -m leaderboards.experts` from the project's root."""
