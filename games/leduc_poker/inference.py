"""Draw histories of Leduc poker that fit what one player has seen.

The last observation holds everything but the opponent's card. The legal bets never depend on the
cards, so the bets of a uniformly random opponent reveal nothing. The exact posterior is therefore
uniform over the cards that the player has not seen, unless a showdown has revealed the card.
"""

import random
from typing import Optional

from model import RANK_OF, Observation

View = list[tuple[Observation, Optional[str]]]


def resample_history(view: View, player: int, rng: random.Random) -> list[str]:
    """The actions of one history that gives this view, drawn from the exact posterior."""
    observation = view[-1][0]
    own_card = observation["card"]
    opponent_card = _opponent_card(observation, rng)
    cards = (own_card, opponent_card) if player == 0 else (opponent_card, own_card)
    first_round, second_round = observation["bets"]

    history = [f"deal {card}" for card in cards if card is not None]
    history.extend(first_round)
    if observation["board"] is not None:
        history.append(f"deal {observation['board']}")
        history.extend(second_round)
    # The view may stop before the opponent's card has been dealt.
    return history[: len(view) - 1]


def _opponent_card(observation: Observation, rng: random.Random) -> str:
    """The card shown at the showdown, or else any card that the player has not seen."""
    if observation["shown"] is not None:
        return observation["shown"]
    seen = (observation["card"], observation["board"])
    return rng.choice([card for card in RANK_OF if card not in seen])
