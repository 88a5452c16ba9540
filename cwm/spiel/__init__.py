"""Glue for OpenSpiel that both the main process and a worker use. It loads no pack's code."""
