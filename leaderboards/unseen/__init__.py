"""Games that the learner was never tuned on, and a rule bot for each."""
