"""Confine a Python process and talk to it in JSON."""

from cwm_sandbox.errors import (
    ConfinementError,
    RemoteError,
    SandboxError,
    WorkerError,
    WorkerTimeoutError,
)
from cwm_sandbox.worker import Limits, Worker, confinement

__all__ = [
    "ConfinementError",
    "Limits",
    "RemoteError",
    "SandboxError",
    "Worker",
    "WorkerError",
    "WorkerTimeoutError",
    "confinement",
]
