"""Hearts: one deal for four players, with passing and shooting the moon.

The state is a dict with these keys:
    phase      "deal", "pass", "play" or "over"
    to_move    the player to act, CHANCE or TERMINAL
    direction  the way of passing, or None before chance has picked it
    hands      per player, the cards held now, sorted
    passed     per player, the cards picked for passing, sorted
    tricks     every trick that has begun, each with its cards in the order played
    leaders    who led each of these tricks
    points     per player, the penalty points in the tricks taken; once the game is over,
               the points that count, after allowing for shooting the moon
    broken     whether a penalty card has been played, so that hearts may be led

States share their unchanged lists, so a list is never modified in place.
"""

from typing import Any

State = dict[str, Any]
Observation = dict[str, Any]

NUM_PLAYERS = 4
PLAYERS = range(NUM_PLAYERS)
CHANCE = -1
TERMINAL = -4

RANKS = "23456789TJQKA"
SUIT_NAMES = {"c": "♣ clubs", "d": "♦ diamonds", "h": "♥ hearts", "s": "♠ spades"}
HEARTS = "h"
DECK = [rank + suit for suit in SUIT_NAMES for rank in RANKS]
CARD_ORDER = {card: index for index, card in enumerate(DECK)}

OPENING_LEAD = "2c"
NUM_TRICKS = 13
PENALTIES = {rank + HEARTS: 1 for rank in RANKS} | {"Qs": 13}
ALL_POINTS = 26

PASS_SIZE = 3
PASS_OFFSETS = {"hold": 0, "left": 1, "across": 2, "right": 3}

DEAL_ACTIONS = {card: f"deal {card}" for card in DECK}
PASS_ACTIONS = {card: f"pass {card}" for card in DECK}

TRICKS_SHOWN = 2
LABEL_WIDTH = 14
COLUMN_WIDTH = 10
TABLE_WIDTH = 68


# ---------------------------------------------------------------- Cards


def sort_cards(cards: list[str]) -> list[str]:
    """Sort by suit, and within a suit from low to high."""
    return sorted(cards, key=CARD_ORDER.__getitem__)


def with_card(piles: list[list[str]], player: int, card: str) -> list[list[str]]:
    """Copy the players' piles, adding a card to one of them."""
    result = piles[:]
    result[player] = sort_cards(piles[player] + [card])
    return result


def without_card(piles: list[list[str]], player: int, card: str) -> list[list[str]]:
    """Copy the players' piles, removing a card from one of them."""
    result = piles[:]
    result[player] = [held for held in piles[player] if held != card]
    return result


# ---------------------------------------------------------------- Rules


def undealt_cards(state: State) -> list[str]:
    """The cards that chance can still deal."""
    dealt = set().union(*state["hands"])
    return [card for card in DECK if card not in dealt]


def received_cards(state: State, player: int) -> list[str]:
    """The cards given to a player: none until all twelve are picked, and none with `hold`."""
    if state["phase"] in ("deal", "pass"):
        return []
    giver = (player - PASS_OFFSETS[state["direction"]]) % NUM_PLAYERS
    return state["passed"][giver]


def playable_cards(state: State) -> list[str]:
    """The cards that the player to move may lead, or add to the current trick."""
    tricks = state["tricks"]
    if not tricks:
        return [OPENING_LEAD]
    hand = state["hands"][state["to_move"]]
    trick = tricks[-1]
    if len(trick) == NUM_PLAYERS:
        return legal_leads(hand, state["broken"])
    return legal_follows(hand, trick[0][1], first_trick=len(tricks) == 1)


def legal_leads(hand: list[str], broken: bool) -> list[str]:
    """The cards that may lead a trick after the first."""
    if broken:
        return hand[:]
    # Qs is not a heart: a player with just hearts and Qs has to lead Qs.
    return [card for card in hand if card[1] != HEARTS] or hand[:]


def legal_follows(hand: list[str], led_suit: str, first_trick: bool) -> list[str]:
    """The cards that may be added to a trick that has begun."""
    cards = [card for card in hand if card[1] == led_suit]
    if not cards and first_trick:
        cards = [card for card in hand if card not in PENALTIES]
    return cards or hand[:]


def trick_winner(trick: list[str], leader: int) -> int:
    """The player of the highest card of the suit that was led."""
    led_suit = trick[0][1]
    best = max((card for card in trick if card[1] == led_suit), key=CARD_ORDER.__getitem__)
    return (leader + trick.index(best)) % NUM_PLAYERS


def final_points(points: list[int]) -> list[int]:
    """The points that count: whoever took all 26 shot the moon and counts 0, the others 26."""
    if ALL_POINTS in points:
        return [0 if taken == ALL_POINTS else ALL_POINTS for taken in points]
    return points


def final_rewards(points: list[int]) -> list[float]:
    """26 minus each player's final points."""
    return [float(ALL_POINTS - counted) for counted in points]


# ---------------------------------------------------------------- Moves
# These update the shallow copy made by apply_action, replacing the lists that change.


def deal_card(state: State, card: str) -> None:
    """Deal to the next player; after the last card, passing or play begins."""
    dealt = sum(map(len, state["hands"]))
    state["hands"] = with_card(state["hands"], dealt % NUM_PLAYERS, card)
    if dealt + 1 < len(DECK):
        return
    if state["direction"] == "hold":
        begin_play(state)
    else:
        state["phase"] = "pass"
        state["to_move"] = 0


def pass_card(state: State, card: str) -> None:
    """Pick a card to pass; after the twelfth, all picked cards join their new hands."""
    player = state["to_move"]
    state["hands"] = without_card(state["hands"], player, card)
    state["passed"] = with_card(state["passed"], player, card)
    if len(state["passed"][player]) < PASS_SIZE:
        return
    if player + 1 < NUM_PLAYERS:
        state["to_move"] = player + 1
    else:
        begin_play(state)


def begin_play(state: State) -> None:
    """Hand over any passed cards, and give the lead to whoever then holds 2c."""
    state["phase"] = "play"
    hands = [sort_cards(state["hands"][p] + received_cards(state, p)) for p in PLAYERS]
    state["hands"] = hands
    state["to_move"] = next(p for p in PLAYERS if OPENING_LEAD in hands[p])


def play_card(state: State, card: str) -> None:
    """Lead a new trick, or add to the current one."""
    player = state["to_move"]
    tricks = state["tricks"]
    state["hands"] = without_card(state["hands"], player, card)
    if card in PENALTIES:
        state["broken"] = True
    if not tricks or len(tricks[-1]) == NUM_PLAYERS:
        state["tricks"] = tricks + [[card]]
        state["leaders"] = state["leaders"] + [player]
    else:
        state["tricks"] = tricks[:-1] + [tricks[-1] + [card]]
    if len(state["tricks"][-1]) == NUM_PLAYERS:
        take_trick(state)
    else:
        state["to_move"] = (player + 1) % NUM_PLAYERS


def take_trick(state: State) -> None:
    """Give the finished trick's points to its winner, who leads next unless the game ends."""
    trick = state["tricks"][-1]
    winner = trick_winner(trick, state["leaders"][-1])
    points = state["points"][:]
    points[winner] += sum(PENALTIES.get(card, 0) for card in trick)
    state["points"] = points
    if len(state["tricks"]) == NUM_TRICKS:
        end_game(state)
    else:
        state["to_move"] = winner


def end_game(state: State) -> None:
    """Score the deal. Shooting the moon changes the points that players see, but only now."""
    state["phase"] = "over"
    state["to_move"] = TERMINAL
    state["points"] = final_points(state["points"])


# ---------------------------------------------------------------- Interface


def get_initial_state() -> State:
    """The position before chance picks the way of passing."""
    return {
        "phase": "deal",
        "to_move": CHANCE,
        "direction": None,
        "hands": [[] for _ in PLAYERS],
        "passed": [[] for _ in PLAYERS],
        "tricks": [],
        "leaders": [],
        "points": [0] * NUM_PLAYERS,
        "broken": False,
    }


def get_current_player(state: State) -> int:
    """The player to act, CHANCE or TERMINAL."""
    return state["to_move"]


def get_legal_actions(state: State) -> list[str]:
    """The moves of the player to act, or the outcomes of chance."""
    phase = state["phase"]
    if phase == "play":
        return playable_cards(state)
    if phase == "pass":
        return [PASS_ACTIONS[card] for card in state["hands"][state["to_move"]]]
    if phase == "over":
        return []
    if state["direction"] is None:
        return list(PASS_OFFSETS)
    return [DEAL_ACTIONS[card] for card in undealt_cards(state)]


def get_chance_probabilities(state: State) -> dict[str, float]:
    """All outcomes of a chance node are equally likely."""
    if state["to_move"] != CHANCE:
        return {}
    outcomes = get_legal_actions(state)
    return dict.fromkeys(outcomes, 1 / len(outcomes))


def apply_action(state: State, action: str) -> State:
    """The new state after a legal action."""
    successor = dict(state)
    if state["phase"] == "play":
        play_card(successor, action)
    elif state["phase"] == "pass":
        pass_card(successor, action.removeprefix("pass "))
    elif state["direction"] is None:
        successor["direction"] = action
    else:
        deal_card(successor, action.removeprefix("deal "))
    return successor


def get_rewards(state: State) -> list[float]:
    """Only the last move of the game earns anything."""
    if state["phase"] == "over":
        return final_rewards(state["points"])
    return [0.0] * NUM_PLAYERS


def get_observations(state: State) -> list[Observation]:
    """Each player sees their own cards and all cards that have been played."""
    return [
        {
            "seat": player,
            "to_move": state["to_move"],
            "phase": state["phase"],
            "direction": state["direction"],
            "hand": state["hands"][player][:],
            "passed": state["passed"][player][:],
            "received": received_cards(state, player)[:],
            "tricks": [trick[:] for trick in state["tricks"]],
            "leaders": state["leaders"][:],
            "points": state["points"][:],
        }
        for player in PLAYERS
    ]


# ---------------------------------------------------------------- Drawing


def draw_heading(title: str) -> str:
    """A horizontal line with a title."""
    return f"── {title} ".ljust(TABLE_WIDTH, "─")


def draw_line(label: str, text: str) -> str:
    """A line of text with its label in the left margin."""
    return f"  {label:<{LABEL_WIDTH}}{text}".rstrip()


def draw_row(label: str, cells: list[Any], note: str = "") -> str:
    """A table row with one column per player."""
    return draw_line(label, "".join(str(cell).center(COLUMN_WIDTH) for cell in cells) + note)


def draw_cards(cards: list[str]) -> str:
    """Card names as moves use them, or a dash for none."""
    return " ".join(cards) or "-"


def draw_player_names(seat: int) -> str:
    """The header row of a table."""
    return draw_row("", [f"P{p} (you)" if p == seat else f"P{p}" for p in PLAYERS])


def draw_status(observation: Observation) -> str:
    """One sentence on what happens next."""
    phase, player = observation["phase"], observation["to_move"]
    if phase == "deal":
        return "The cards are being dealt."
    if phase == "over":
        points = observation["points"]
        # Only shooting the moon lifts the total above 26, and the shooter alone counts 0.
        if sum(points) > ALL_POINTS:
            return f"Game over: P{points.index(0)} shot the moon!"
        return "Game over."
    turn = "Your turn" if player == observation["seat"] else f"P{player}'s turn"
    if phase == "pass":
        return f"{turn} to pick {PASS_SIZE} cards to pass, one at a time."
    finished, position = divmod(sum(map(len, observation["tricks"])), NUM_PLAYERS)
    verb = "play to" if position else "lead"
    return f"{turn} to {verb} trick {finished + 1} of {NUM_TRICKS}."


def draw_points(observation: Observation) -> list[str]:
    """The penalty points, and the rewards once the game is over."""
    lines = [
        draw_heading("Penalty points (each heart 1, Qs 13)"),
        draw_player_names(observation["seat"]),
        draw_row("Points", observation["points"]),
    ]
    if observation["phase"] == "over":
        rewards = final_rewards(observation["points"])
        lines.append(draw_row("Reward", [int(reward) for reward in rewards]))
    return lines


def draw_passing(observation: Observation) -> list[str]:
    """The way of passing, and the cards passed and received."""
    direction, seat = observation["direction"], observation["seat"]
    heading = draw_heading("Passing")
    if direction is None:
        return [heading, draw_line("Direction", "not picked yet")]
    if direction == "hold":
        return [heading, draw_line("Direction", "hold (nobody passes)")]
    receiver = (seat + PASS_OFFSETS[direction]) % NUM_PLAYERS
    giver = (seat - PASS_OFFSETS[direction]) % NUM_PLAYERS
    return [
        heading,
        draw_line("Direction", f"{direction} (you give to P{receiver} and get from P{giver})"),
        draw_line("Passed", draw_cards(observation["passed"])),
        draw_line("Received", draw_cards(observation["received"])),
    ]


def draw_trick(number: int, trick: list[str], leader: int) -> str:
    """One trick, each card in the column of its player."""
    cells = ["·"] * NUM_PLAYERS
    for position, card in enumerate(trick):
        cells[(leader + position) % NUM_PLAYERS] = card if position else f"[{card}]"
    note = f" P{trick_winner(trick, leader)} took it" if len(trick) == NUM_PLAYERS else ""
    return draw_row(f"Trick {number}", cells, note)


def draw_tricks(observation: Observation) -> list[str]:
    """The last two tricks, and whether hearts may be led."""
    tricks, leaders = observation["tricks"], observation["leaders"]
    if not tricks:
        return [draw_heading("Tricks"), f"  None yet: {OPENING_LEAD} leads the first."]
    lines = [draw_heading("Tricks ([ ] marks the lead)"), draw_player_names(observation["seat"])]
    for index in range(len(tricks))[-TRICKS_SHOWN:]:
        lines.append(draw_trick(index + 1, tricks[index], leaders[index]))
    if observation["phase"] == "play":
        broken = any(card in PENALTIES for trick in tricks for card in trick)
        lines.append("  Hearts may be led." if broken else "  Hearts are not broken yet.")
    return lines


def draw_hand(observation: Observation) -> list[str]:
    """The hand, one suit on each line."""
    return [draw_heading("Your hand")] + [
        draw_line(name, draw_cards([card for card in observation["hand"] if card[1] == suit]))
        for suit, name in SUIT_NAMES.items()
    ]


def render(observation: Observation) -> str:
    """Draw one player's view of the table."""
    sections = [
        [f"HEARTS · you are P{observation['seat']}", draw_status(observation)],
        draw_points(observation),
        draw_passing(observation),
        draw_tricks(observation),
        draw_hand(observation),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections)
