"""A game for other programs: positions, and the interfaces of OpenSpiel and PettingZoo."""
