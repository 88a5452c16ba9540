"""An analysis in words, tables and plots."""
