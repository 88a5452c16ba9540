"""What is settled before any code is written: the rules, their notation and their options."""
