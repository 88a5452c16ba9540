"""Write out a small game's whole tree."""

from dataclasses import dataclass

from cwm.worker.calls import Call

MAX_NODES = 40_000
MAX_DEPTH = 200


@dataclass(frozen=True, kw_only=True)
class TreeNode:
    player: int
    key: str  # of the mover's view
    actions: list[str]
    odds: list[float]  # by action, where chance moves
    rewards: list[float]  # earned on the way here


@dataclass(frozen=True)
class ExportTree(Call[list[TreeNode] | None]):
    """Every node, parents first and children in order, or None if there are too many."""

    served_by = "cwm.worker.game_tree"
    time_limit = 60.0

    turn_cap: int | None
