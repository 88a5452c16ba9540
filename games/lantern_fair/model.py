"""Lantern fair: a deck-building game in which nothing is hidden.

A pile is a list of counts, one for each card in the order of CARDS. The state's keys:

    night      1 to NIGHTS
    turn       the player whose turn it is
    phase      "draw", "show", "sweep", "gild", "shop" or "over"
    draws      cards still to be drawn now
    coins      coins left in this turn
    purchases  purchases left in this turn
    market     the pile of cards for sale
    hand       the hand of the player whose turn it is (all other hands are empty)
    stage      the stage of that player (all other stages are empty)
    piles      each player's draw pile
    discards   each player's discard pile
    points     each player's points now

States share their lists, so a list is never changed in place. The helpers that return None
update the fresh shallow copy made by apply_action, by replacing its values.
"""

from typing import Any

from options import (
    banner_cost,
    barker_cost,
    beacon_cost,
    chest_cost,
    drummer_cost,
    gilder_cost,
    juggler_cost,
    players,
    prankster_cost,
    purse_cost,
    ribbon_cost,
    sweeper_cost,
    weaver_cost,
)

State = dict[str, Any]
Observation = dict[str, Any]
Pile = list[int]

INFORMATION = "perfect"

CHANCE = -1
GAME_OVER = -4

NIGHTS = 16
HAND_SIZE = 5
STAGE_SIZE = 3
PURCHASES_PER_TURN = 2

CARDS = (
    "penny", "purse", "chest", "ribbon", "banner", "beacon", "moth",
    "juggler", "drummer", "barker", "weaver", "sweeper", "gilder", "prankster",
)
(
    PENNY, PURSE, CHEST, RIBBON, BANNER, BEACON, MOTH,
    JUGGLER, DRUMMER, BARKER, WEAVER, SWEEPER, GILDER, PRANKSTER,
) = range(len(CARDS))
CARD_NAMED = {name: card for card, name in enumerate(CARDS)}

DECORATIONS = (RIBBON, BANNER, BEACON)
CREW = (JUGGLER, DRUMMER, BARKER, WEAVER, SWEEPER, GILDER, PRANKSTER)
SWEEPABLE = (PENNY, RIBBON, MOTH)
GILDS_INTO = {PENNY: PURSE, PURSE: CHEST}

MONEY_COINS = {PENNY: 1, PURSE: 2, CHEST: 4}
CREW_COINS = {JUGGLER: 1, DRUMMER: 0, BARKER: 2, WEAVER: 1, SWEEPER: 1, GILDER: 0, PRANKSTER: 2}
CREW_DRAWS = {JUGGLER: 1, DRUMMER: 2}
POINTS = {RIBBON: 1, BANNER: 4, BEACON: 8, MOTH: -1}

COSTS = {
    PURSE: purse_cost,
    CHEST: chest_cost,
    RIBBON: ribbon_cost,
    BANNER: banner_cost,
    BEACON: beacon_cost,
    JUGGLER: juggler_cost,
    DRUMMER: drummer_cost,
    BARKER: barker_cost,
    WEAVER: weaver_cost,
    SWEEPER: sweeper_cost,
    GILDER: gilder_cost,
    PRANKSTER: prankster_cost,
}
STOCK_PER_PLAYER = {
    PURSE: 10,
    CHEST: 6,
    **dict.fromkeys(DECORATIONS, 4),
    **dict.fromkeys(CREW, 3),
}
STARTING_CARDS = {PENNY: 8, RIBBON: 2}

DRAW_ACTIONS = [f"draw {name}" for name in CARDS]
PLAY_ACTIONS = [f"play {name}" for name in CARDS]
SWEEP_ACTIONS = [f"sweep {name}" for name in CARDS]
GILD_ACTIONS = [f"gild {name}" for name in CARDS]
BUY_ACTIONS = [f"buy {name}" for name in CARDS]


# Piles


def empty_pile() -> Pile:
    return [0] * len(CARDS)


def changed(counts: list[int], index: int, amount: int) -> list[int]:
    """A copy of the counts, with the amount added to one of them."""
    result = counts[:]
    result[index] += amount
    return result


def replaced(piles: list[Pile], player: int, pile: Pile) -> list[Pile]:
    """A copy of the players' piles, with a new pile for one player."""
    result = piles[:]
    result[player] = pile
    return result


def drawable_cards(state: State) -> Pile:
    """The cards that the next draw comes from: the draw pile or, if it is empty, the discards."""
    player = state["turn"]
    pile = state["piles"][player]
    return pile if any(pile) else state["discards"][player]


# The steps of a turn


def start_turn(state: State) -> None:
    state["coins"] = 0
    state["purchases"] = PURCHASES_PER_TURN
    await_draws(state, HAND_SIZE)


def await_draws(state: State, count: int) -> None:
    """Wait for that many draws. With none due, or no card left to draw, go to the show."""
    if count and any(drawable_cards(state)):
        state["phase"] = "draw"
        state["draws"] = count
    else:
        state["phase"] = "show"
        state["draws"] = 0


def draw(state: State, card: int) -> None:
    player = state["turn"]
    pile = state["piles"][player]
    if not any(pile):
        # An empty draw pile is refilled only now, by the step that draws from it.
        pile = state["discards"][player]
        state["discards"] = replaced(state["discards"], player, empty_pile())
    state["piles"] = replaced(state["piles"], player, changed(pile, card, -1))
    state["hand"] = changed(state["hand"], card, 1)
    await_draws(state, state["draws"] - 1)


def play(state: State, card: int) -> None:
    state["hand"] = changed(state["hand"], card, -1)
    state["stage"] = changed(state["stage"], card, 1)
    state["coins"] += CREW_COINS[card]
    if card in CREW_DRAWS:
        await_draws(state, CREW_DRAWS[card])
    elif card == BARKER:
        state["purchases"] += 1
    elif card == WEAVER:
        state["coins"] += sum(state["hand"][decoration] for decoration in DECORATIONS)
    elif card == SWEEPER:
        state["phase"] = "sweep"
    elif card == GILDER:
        state["phase"] = "gild"
    elif card == PRANKSTER:
        for player in range(players):
            if player != state["turn"]:
                gain(state, player, MOTH)


def gain(state: State, player: int, card: int) -> None:
    """Put a new card on a player's discard pile."""
    discards = state["discards"]
    state["discards"] = replaced(discards, player, changed(discards[player], card, 1))
    if card in POINTS:
        state["points"] = changed(state["points"], player, POINTS[card])


def remove_from_game(state: State, card: int) -> None:
    """A card in the hand leaves the game. It does not return to the market."""
    state["hand"] = changed(state["hand"], card, -1)
    if card in POINTS:
        state["points"] = changed(state["points"], state["turn"], -POINTS[card])


def sweep(state: State, card: int | None) -> None:
    if card is not None:
        remove_from_game(state, card)
    state["phase"] = "show"


def gild(state: State, card: int | None) -> None:
    if card is not None:
        better = GILDS_INTO[card]
        remove_from_game(state, card)
        state["market"] = changed(state["market"], better, -1)
        state["hand"] = changed(state["hand"], better, 1)
    state["phase"] = "show"


def shop(state: State) -> None:
    """End the show. The money cards add their coins, and stay in the hand."""
    hand = state["hand"]
    state["coins"] += sum(hand[card] * coins for card, coins in MONEY_COINS.items())
    state["phase"] = "shop"


def buy(state: State, card: int) -> None:
    state["purchases"] -= 1
    state["coins"] -= COSTS[card]
    state["market"] = changed(state["market"], card, -1)
    gain(state, state["turn"], card)


def end_turn(state: State) -> None:
    player = state["turn"]
    counts = zip(state["discards"][player], state["hand"], state["stage"])
    discard = [discarded + held + staged for discarded, held, staged in counts]
    state["discards"] = replaced(state["discards"], player, discard)
    state["hand"] = empty_pile()
    state["stage"] = empty_pile()
    if player < players - 1:
        state["turn"] = player + 1
        start_turn(state)
    elif state["night"] < NIGHTS:
        state["night"] += 1
        state["turn"] = 0
        start_turn(state)
    else:
        state.update(phase="over", coins=0, purchases=0)


# The moves of each phase


def show_moves(state: State) -> list[str]:
    if sum(state["stage"]) >= STAGE_SIZE:
        return ["shop"]
    hand = state["hand"]
    return [PLAY_ACTIONS[card] for card in CREW if hand[card]] + ["shop"]


def sweep_moves(state: State) -> list[str]:
    hand = state["hand"]
    return [SWEEP_ACTIONS[card] for card in SWEEPABLE if hand[card]] + ["sweep nothing"]


def gild_moves(state: State) -> list[str]:
    hand, market = state["hand"], state["market"]
    return [
        GILD_ACTIONS[card] for card, better in GILDS_INTO.items() if hand[card] and market[better]
    ] + ["gild nothing"]


def shop_moves(state: State) -> list[str]:
    if not state["purchases"]:
        return ["end"]
    coins, market = state["coins"], state["market"]
    return [
        BUY_ACTIONS[card] for card, cost in COSTS.items() if cost <= coins and market[card]
    ] + ["end"]


# The interface


def get_initial_state() -> State:
    cards = range(len(CARDS))
    starting_points = sum(POINTS.get(card, 0) * count for card, count in STARTING_CARDS.items())
    state = {
        "night": 1,
        "turn": 0,
        "market": [STOCK_PER_PLAYER.get(card, 0) * players for card in cards],
        "hand": empty_pile(),
        "stage": empty_pile(),
        "piles": [[STARTING_CARDS.get(card, 0) for card in cards] for _ in range(players)],
        "discards": [empty_pile() for _ in range(players)],
        "points": [starting_points] * players,
    }
    start_turn(state)
    return state


def get_current_player(state: State) -> int:
    phase = state["phase"]
    if phase == "draw":
        return CHANCE
    if phase == "over":
        return GAME_OVER
    return state["turn"]


def get_legal_actions(state: State) -> list[str]:
    phase = state["phase"]
    if phase == "draw":
        return [action for action, count in zip(DRAW_ACTIONS, drawable_cards(state)) if count]
    if phase == "show":
        return show_moves(state)
    if phase == "shop":
        return shop_moves(state)
    if phase == "sweep":
        return sweep_moves(state)
    if phase == "gild":
        return gild_moves(state)
    return []


def get_chance_probabilities(state: State) -> dict[str, float]:
    if state["phase"] != "draw":
        return {}
    cards = drawable_cards(state)
    total = sum(cards)
    return {action: count / total for action, count in zip(DRAW_ACTIONS, cards) if count}


def apply_action(state: State, action: str) -> State:
    state = dict(state)
    verb, _, name = action.partition(" ")
    if verb == "draw":
        draw(state, CARD_NAMED[name])
    elif verb == "play":
        play(state, CARD_NAMED[name])
    elif verb == "buy":
        buy(state, CARD_NAMED[name])
    elif verb == "sweep":
        sweep(state, CARD_NAMED.get(name))  # None stands for "nothing".
    elif verb == "gild":
        gild(state, CARD_NAMED.get(name))
    elif verb == "shop":
        shop(state)
    else:
        end_turn(state)
    return state


def get_rewards(state: State) -> list[float]:
    if state["phase"] != "over":
        return [0.0] * players
    points = state["points"]
    return [
        sum((other < own) - (other > own) for other in points) / (players - 1) for own in points
    ]


def named_counts(pile: Pile) -> dict[str, int]:
    return {name: count for name, count in zip(CARDS, pile) if count}


def observe_stall(state: State, player: int) -> dict[str, Any]:
    has_turn = player == state["turn"]
    return {
        "hand": named_counts(state["hand"]) if has_turn else {},
        "stage": named_counts(state["stage"]) if has_turn else {},
        "pile": named_counts(state["piles"][player]),
        "discard": named_counts(state["discards"][player]),
        "points": state["points"][player],
    }


def get_observations(state: State) -> list[Observation]:
    observation = {
        "night": state["night"],
        "turn": state["turn"],
        "to_move": get_current_player(state),
        "phase": state["phase"],
        "draws": state["draws"],
        "coins": state["coins"],
        "purchases": state["purchases"],
        "market": {CARDS[card]: state["market"][card] for card in COSTS},
        "stalls": [observe_stall(state, player) for player in range(players)],
    }
    return [observation] * players


# The view for people

WIDTH = 78
EFFECTS = {
    PURSE: "2 coins",
    CHEST: "4 coins",
    RIBBON: "decoration, 1 point",
    BANNER: "decoration, 4 points",
    BEACON: "decoration, 8 points",
    JUGGLER: "+1 coin, draw 1 card",
    DRUMMER: "draw 2 cards",
    BARKER: "+2 coins, +1 purchase",
    WEAVER: "+1 coin, +1 more for each decoration in your hand",
    SWEEPER: "+1 coin, remove a penny, ribbon or moth in your hand",
    GILDER: "in your hand, trade penny for purse or purse for chest",
    PRANKSTER: "+2 coins, every other player gets a moth",
}
PHASE_HINTS = {
    "show": f"play crew cards (up to {STAGE_SIZE} a turn), then shop",
    "sweep": "remove a penny, ribbon or moth, or nothing",
    "gild": "trade up a penny or a purse, or nothing",
    "shop": "buy cards, then end the turn",
    "over": "the fair has closed",
}


def heading(title: str) -> str:
    return f"── {title} ".ljust(WIDTH, "─")


def pile_lines(label: str, pile: dict[str, int]) -> list[str]:
    """A labelled pile, wrapped to the width of the view."""
    items = [f"{pile[name]} {name}" for name in CARDS if name in pile] or ["(empty)"]
    prefix = f"  {label:<11}"
    lines = [prefix + items[0]]
    for item in items[1:]:
        lines[-1] += ","
        if len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append(" " * len(prefix) + item)
        else:
            lines[-1] += " " + item
    return lines


def title_lines(observation: Observation) -> list[str]:
    phase = observation["phase"]
    hint = f"{observation['draws']} still to draw" if phase == "draw" else PHASE_HINTS[phase]
    return [f"LANTERN FAIR · Night {observation['night']} of {NIGHTS}", f"Phase: {phase} ({hint})"]


def market_lines(market: dict[str, int]) -> list[str]:
    lines = [heading("Market"), "  card       cost left  what it does"]
    for card, cost in COSTS.items():
        name = CARDS[card]
        lines.append(f"  {name:<10} {cost:>4} {market[name]:>4}  {EFFECTS[card]}")
    lines.append("  Not sold: penny (1 coin), moth (-1 point)")
    return lines


def stall_lines(player: int, stall: dict[str, Any]) -> list[str]:
    return [
        heading(f"Player {player} · points: {stall['points']}"),
        *pile_lines("draw pile", stall["pile"]),
        *pile_lines("discard", stall["discard"]),
    ]


def turn_lines(observation: Observation) -> list[str]:
    player = observation["turn"]
    stall = observation["stalls"][player]
    coins = str(observation["coins"])
    money = sum(stall["hand"].get(CARDS[card], 0) * value for card, value in MONEY_COINS.items())
    if money and observation["phase"] != "shop":
        coins += f" (+{money} from the hand when you shop)"
    return [
        heading(f"Player {player}'s turn"),
        *pile_lines("stage", stall["stage"]),
        *pile_lines("hand", stall["hand"]),
        f"  coins      {coins}",
        f"  purchases  {observation['purchases']}",
    ]


def result_lines(stalls: list[dict[str, Any]]) -> list[str]:
    best = max(stall["points"] for stall in stalls)
    leaders = [str(player) for player, stall in enumerate(stalls) if stall["points"] == best]
    if len(leaders) == 1:
        result = f"Player {leaders[0]} wins"
    else:
        result = f"Players {', '.join(leaders[:-1])} and {leaders[-1]} tie for first place"
    return [heading("Game over"), f"  {result} (points: {best})."]


def render(observation: Observation) -> str:
    lines = title_lines(observation) + market_lines(observation["market"])
    for player, stall in enumerate(observation["stalls"]):
        lines += stall_lines(player, stall)
    if observation["phase"] == "over":
        lines += result_lines(observation["stalls"])
    else:
        lines += turn_lines(observation)
    return "\n".join(lines)
