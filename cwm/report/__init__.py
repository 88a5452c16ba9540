"""What reports share: tables of text, plots and self-contained pages."""
