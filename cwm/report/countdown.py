"""The seconds of a wait as they pass, for a front end that can redraw a line.

Each message replaces the one before, and an empty one ends the countdown. No log shows them.
"""

import logging

countdown = logging.getLogger("cwm.countdown")
countdown.propagate = False
countdown.addHandler(logging.NullHandler())
