"""Run the `cwm` command in this process."""

import contextlib
import io
import json
import os
from dataclasses import dataclass
from unittest import mock

from cwm.cli.app import main


@dataclass
class Result:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


def run_cwm(*args, input=None):
    """`input` is the text, or the bytes, on standard input."""
    data = input if isinstance(input, bytes) else (input or "").encode()
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(stdout),
        contextlib.redirect_stderr(stderr),
    ):
        status = main([str(arg) for arg in args])
    return Result(status, stdout.getvalue(), stderr.getvalue())
