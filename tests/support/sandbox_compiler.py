"""Numba at work inside a worker, as the search uses it."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from numba.core import compiler, serialize


def warm_up():
    numba.njit(lambda number: number + 1)(1)


def compile_and_run(source, sizes):
    """Compile `total`, run it on threads, then again from its pickled machine code."""
    scope = {"np": np, "__name__": __name__}
    exec(source, scope)
    total = numba.njit("int64(int64)", nogil=True, boundscheck=True)(scope["total"])
    with ThreadPoolExecutor(len(sizes)) as pool:
        threaded = list(pool.map(total, sizes))
    return threaded, [_through_bytes(scope["total"])(size) for size in sizes]


def _through_bytes(function):
    dispatcher = numba.njit(function)
    dispatcher.compile("int64(int64)")
    (compiled,) = dispatcher.overloads.values()
    saved = serialize.dumps(compiled._reduce())
    return compiler.CompileResult._rebuild(dispatcher.targetctx, *pickle.loads(saved)).entry_point
