"""The referee for Hand of war. `deck` holds the cards that have left neither draw pile."""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

CHANCE = -1
TERMINAL = -4
RANKS = "AKQJ"
HAND_SIZE = 3


def get_initial_state() -> State:
    return {
        "phase": "draw",
        "deck": "AAAAKKKKQQQQJJJJ",
        "draw_piles": [8, 8],
        "hands": ["", ""],
        "face_down": None,
        "revealed": ["", ""],
        "stake": 0,
        "win_piles": [0, 0],
    }


def get_current_player(state: State) -> int:
    if state["phase"] == "play":
        return 0 if state["face_down"] is None else 1
    return TERMINAL if state["phase"] == "over" else CHANCE


def get_legal_actions(state: State) -> list[str]:
    player = get_current_player(state)
    if player == CHANCE:
        return list(get_chance_probabilities(state))
    return [] if player == TERMINAL else [rank for rank in RANKS if rank in state["hands"][player]]


def get_chance_probabilities(state: State) -> dict[str, float]:
    phase, deck = state["phase"], state["deck"]
    return {f"{phase} {rank}": deck.count(rank) / len(deck) for rank in RANKS if rank in deck}


def apply_action(state: State, action: str) -> State:
    after = {key: value[:] if isinstance(value, list) else value for key, value in state.items()}
    step = {"draw": _draw, "burn": _burn, "play": _play}[state["phase"]]
    step(after, action[-1])
    return after


def _take_from_pile(state: State, seat: int, rank: str) -> None:
    state["deck"] = state["deck"].replace(rank, "", 1)
    state["draw_piles"][seat] -= 1


def _draw(state: State, rank: str) -> None:
    hands = state["hands"]
    seat = 0 if len(hands[0]) < HAND_SIZE else 1
    _take_from_pile(state, seat, rank)
    hands[seat] = "".join(sorted(hands[seat] + rank, key=RANKS.index))
    if len(hands[1]) == HAND_SIZE:
        state["phase"] = "play"


def _burn(state: State, rank: str) -> None:
    seat = 0 if state["draw_piles"][0] == state["draw_piles"][1] else 1
    _take_from_pile(state, seat, rank)
    state["stake"] += 1
    if seat == 1:
        state["phase"] = "play"


def _play(state: State, rank: str) -> None:
    seat = get_current_player(state)
    state["hands"][seat] = state["hands"][seat].replace(rank, "", 1)
    if seat == 0:
        state["face_down"] = rank
    else:
        _reveal(state, state["face_down"], rank)


def _reveal(state: State, first: str, second: str) -> None:
    state["face_down"] = None
    state["revealed"][0] += first
    state["revealed"][1] += second
    state["stake"] += 2
    held, left = len(state["hands"][0]), state["draw_piles"][0]
    if first == second:
        state["phase"] = "burn" if held and left else "over"
        return
    winner = 0 if RANKS.index(first) < RANKS.index(second) else 1
    state["win_piles"][winner] += state["stake"]
    state["stake"] = 0
    state["phase"] = "draw" if held + left >= HAND_SIZE else "over"


def get_rewards(state: State) -> list[float]:
    first, second = state["win_piles"]
    if state["phase"] != "over" or first == second:
        return [0.0, 0.0]
    return [1.0, -1.0] if first > second else [-1.0, 1.0]


def get_observations(state: State) -> list[Observation]:
    player = get_current_player(state)
    return [
        {
            "player": seat,
            "phase": state["phase"],
            "to_move": player if player >= 0 else None,
            "hand": state["hands"][seat],
            "face_down": state["face_down"] if seat == 0 else None,
            "hand_sizes": [len(hand) for hand in state["hands"]],
            "draw_piles": list(state["draw_piles"]),
            "revealed": list(state["revealed"]),
            "stake": state["stake"],
            "win_piles": list(state["win_piles"]),
        }
        for seat in (0, 1)
    ]


def render(observation: Observation) -> str:
    def side(name: str, seat: int, hand: str) -> str:
        return (
            f"{name:<9} hand {' '.join(hand):<5}  draw pile {observation['draw_piles'][seat]}"
            f"  won {observation['win_piles'][seat]:<2}"
            f"  revealed {' '.join(observation['revealed'][seat]) or '-'}"
        )

    me = observation["player"]
    table = f"Table     stake {observation['stake']}"
    if observation["to_move"] == 1:
        table += f"  face down {observation['face_down'] or '?'}"
    opponent = side("Opponent", 1 - me, "?" * observation["hand_sizes"][1 - me])
    return "\n".join([opponent, table, side("You", me, observation["hand"])])
