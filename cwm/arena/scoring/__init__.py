"""From records to totals, intervals and ratings."""
