"""What a model must do whatever the rules say."""
