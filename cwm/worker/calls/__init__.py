"""What can be asked of a worker. Each call is declared once, with its request and its reply.

Both sides of the trust boundary import these declarations, so they hold no logic and import
nothing heavy. A request is a frozen dataclass of JSON-compatible fields, or of such dataclasses.
"""

from typing import ClassVar, Generic, TypeVar

Reply = TypeVar("Reply")

CALL_SECONDS = 20.0
COMPILE_SECONDS = 180.0


class Call(Generic[Reply]):
    """A request whose answer is a `Reply`. The main process checks each answer's type."""

    served_by: ClassVar[str]  # the module with the function that `answers` it
    time_limit: ClassVar[float] = CALL_SECONDS
