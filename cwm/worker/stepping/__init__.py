"""The worker's side of a `Stepper`."""
