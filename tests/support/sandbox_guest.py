"""What the sandbox's tests run inside a worker."""

import contextlib
import ctypes
import os
import threading

warmed_up = False


def warm_up():
    global warmed_up
    warmed_up = True


def run(code, **names):
    """Run `code`, and return what it calls `result`."""
    scope = {**globals(), **names}
    exec(code, scope)
    return scope.get("result")


def echo(value):
    return value


def crash():
    ctypes.string_at(0)


def write_to_pipe(data):
    """Write past the protocol, to the worker's own reply pipe."""
    for descriptor in range(3, 10):
        with contextlib.suppress(OSError):
            os.write(descriptor, data)


def in_thread(function):
    results = []
    thread = threading.Thread(target=lambda: results.append(function()))
    thread.start()
    thread.join()
    return results[0]
