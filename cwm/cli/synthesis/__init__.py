"""What `cwm new`, `repair` and `extend` share."""
