"""What can go wrong with a worker."""


class SandboxError(Exception):
    """A worker did not give the answer that it was asked for."""


class RemoteError(SandboxError):
    """The function raised an exception, or returned what is not JSON. The worker lives on."""

    def __init__(self, kind: str, message: str, traceback: str) -> None:
        super().__init__(kind, message, traceback)
        self.kind = kind
        self.message = message
        self.traceback = traceback

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class WorkerError(SandboxError):
    """The worker hung, crashed, ran out of memory or broke the protocol, and is now dead."""


class WorkerTimeoutError(WorkerError):
    """The worker gave no answer in time."""


class ConfinementError(SandboxError):
    """A worker could not prove that it is confined."""
