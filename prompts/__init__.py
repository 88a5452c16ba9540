"""Every prompt, as a Jinja template."""
