"""Features for Hand of war, from one seat's side.

The position is described as it will stand at the next showdown. Its *stage* is the size of the
draw piles then and the wars so far in the battle, which fix the stake and the hand sizes.
The lead is counted in pairs of cards. A *ladder* is a row of thresholds on each side of zero.

    F_DECIDED       the game is already won or lost (then nothing else is written)
    F_STEP          what happens next and to whom, by seat
    F_STAGE         the stage; F_STAGE_STEP joins it with the step
    F_PILE, F_WARS  thresholds of the pile size and of the wars in this battle
    F_LEAD          a ladder of my lead; F_SITUATION is the exact stage and lead
    F_OUTLOOK       a ladder of the worth of that stage and lead between equal hands
    F_HELD          my cards; F_HAND is the exact hand, also joined with stage and with lead
    F_DOWN          my face-down card, also joined with my hand and with stage and lead
    F_UNSEEN        thresholds of the cards of each rank that I have not seen
    F_RANK          for each rank, how many I hold together with how many are unseen
    F_SPENT         how many of each rank the opponent has played
    F_RECENT        the last three pairs turned up, as my card and theirs
    F_EDGE, F_TIE   the odds against an unseen card of my face-down card and each card in hand
    F_STRENGTH      a ladder of my hand's summed edge; F_STRENGTH_STAGE joins it with the stage
    F_VS_RANDOM     the worth of my face-down (or else best) card against a random unseen card
    F_VS_BEST       the same against the best card of a random hand
    F_BEATS_ALL     the chance that this card beats their whole hand
    F_UNBEATEN      the chance that nothing in their hand beats it
"""

import numpy as np
from bits import popcount
from kernel import (
    BURN, DRAW, FACE_DOWN, HAND0, HAND1, HAND_SIZE, PHASE, PILE0, PILE1, RANK_COUNT, REVEALED,
    TURN, WON0, WON1,
)

STEPS = 6  # a draw, a burn or a play, each mine or theirs
STAGES = 18  # 3 * pile + wars
MAX_LEAD = 8
LEADS = 2 * MAX_LEAD + 1
NEAR_LEADS = 5  # the lead, clipped to -2..2
HANDS = 35
SURE = 1000  # the worth of a certain win

F_DECIDED = 0
F_STEP = F_DECIDED + 2
F_STAGE = F_STEP + 2 * STEPS
F_STAGE_STEP = F_STAGE + STAGES
F_PILE = F_STAGE_STEP + STAGES * STEPS
F_WARS = F_PILE + 5
F_LEAD = F_WARS + 2
F_SITUATION = F_LEAD + 2 * 5
F_OUTLOOK = F_SITUATION + STAGES * LEADS
F_HELD = F_OUTLOOK + 2 * 6
F_HAND = F_HELD + RANK_COUNT * HAND_SIZE
F_HAND_STAGE = F_HAND + HANDS
F_HAND_LEAD = F_HAND_STAGE + HANDS * STAGES
F_DOWN = F_HAND_LEAD + HANDS * NEAR_LEADS
F_DOWN_HAND = F_DOWN + RANK_COUNT
F_DOWN_SITUATION = F_DOWN_HAND + RANK_COUNT * HANDS
F_UNSEEN = F_DOWN_SITUATION + RANK_COUNT * STAGES * NEAR_LEADS
F_RANK = F_UNSEEN + RANK_COUNT * 4
F_SPENT = F_RANK + RANK_COUNT * 4 * 5
F_RECENT = F_SPENT + RANK_COUNT * 4
F_EDGE = F_RECENT + 3 * 16
F_TIE = F_EDGE + 4 * 2 * 4
F_STRENGTH = F_TIE + 4 * 6
F_STRENGTH_STAGE = F_STRENGTH + 2 * 9
F_VS_RANDOM = F_STRENGTH_STAGE + STAGES * 7
F_VS_BEST = F_VS_RANDOM + 2 * 8
F_BEATS_ALL = F_VS_BEST + 2 * 8
F_UNBEATEN = F_BEATS_ALL + 6

FEATURES = F_UNBEATEN + 6
MAX_ACTIVE = 128

# A number for each hand, looked up by its counts of the ranks as digits in base 4.
HAND_ID = np.zeros(256, dtype=np.int64)
_hands = 0
for _code in range(256):
    if (_code & 3) + ((_code >> 2) & 3) + ((_code >> 4) & 3) + (_code >> 6) <= HAND_SIZE:
        HAND_ID[_code] = _hands
        _hands += 1

# CHOOSE[4 * n + k] is the number of ways to take k cards from n.
CHOOSE = np.zeros(4 * 17, dtype=np.int64)
for _n in range(17):
    CHOOSE[4 * _n] = 1
    for _k in range(1, 4):
        CHOOSE[4 * _n + _k] = CHOOSE[4 * _n + _k - 1] * (_n - _k + 1) // _k

# The worth of each stage and lead if every showdown is won, tied or lost with odds 3 : 2 : 3,
# and its worth after each result of the next one. Only a decided game is worth +-SURE.
WORTH = np.zeros(STAGES * LEADS, dtype=np.int64)
IF_WON = np.zeros(STAGES * LEADS, dtype=np.int64)
IF_TIED = np.zeros(STAGES * LEADS, dtype=np.int64)
IF_LOST = np.zeros(STAGES * LEADS, dtype=np.int64)
for _pile in range(6):
    for _wars in range(3):
        for _lead in range(-MAX_LEAD, MAX_LEAD + 1):
            _at = (3 * _pile + _wars) * LEADS + _lead + MAX_LEAD
            _up = min(MAX_LEAD, _lead + 2 * _wars + 1)
            _down = max(-MAX_LEAD, _lead - 2 * _wars - 1)
            if _pile > _wars:
                _next = 3 * (_pile - _wars - 1) * LEADS + MAX_LEAD
                IF_WON[_at] = WORTH[_next + _up]
                IF_LOST[_at] = WORTH[_next + _down]
            else:
                IF_WON[_at] = SURE * max(-1, min(1, _up))
                IF_LOST[_at] = SURE * max(-1, min(1, _down))
            if _pile > 0 and _wars < 2:
                IF_TIED[_at] = WORTH[(3 * (_pile - 1) + _wars + 1) * LEADS + _lead + MAX_LEAD]
            else:
                IF_TIED[_at] = SURE * max(-1, min(1, _lead))
            WORTH[_at] = int((3 * IF_WON[_at] + 2 * IF_TIED[_at] + 3 * IF_LOST[_at]) / 8)


def put(out, n, index) -> int:
    out[n] = index
    return n + 1


def put_run(out, n, base, count) -> int:
    """Write the first `count` thresholds of a row."""
    for i in range(count):
        out[n + i] = base + i
    return n + count


def share(part, whole, steps) -> int:
    """The fraction part / whole, rounded to a number from 0 to `steps`."""
    return min(steps, (2 * part * steps + whole) // (2 * whole))


def put_ladder(out, n, base, steps, value, scale) -> int:
    """Write value / scale, from -1 to 1, with `steps` thresholds on each side of zero."""
    if value >= 0:
        return put_run(out, n, base, share(value, scale, steps))
    return put_run(out, n, base + steps, share(-value, scale, steps))


def count_of(cards, rank) -> int:
    return (cards >> (4 * rank)) & 15


def count_from(cards, rank) -> int:
    """How many of the cards, one nibble per rank, are of this rank or a weaker one."""
    rest = cards >> (4 * rank)
    return (rest & 15) + ((rest >> 4) & 15) + ((rest >> 8) & 15) + ((rest >> 12) & 15)


def edge_of(unseen, total, rank) -> int:
    """The unseen cards that this rank beats, less those that beat it."""
    return count_from(unseen, rank + 1) + count_from(unseen, rank) - total


def put_card(out, n, slot, rank, unseen, total) -> int:
    """One card's odds. Slot 0 is the face-down card, and 1 to 3 the hand from the best down."""
    n = put_ladder(out, n, F_EDGE + 8 * slot, 4, edge_of(unseen, total, rank), total)
    ties = min(5, (10 * count_of(unseen, rank) + total - 1) // total)
    return put(out, n, F_TIE + 6 * slot + ties)


def put_duel(out, n, base, situation, won, unbeaten, cases) -> int:
    """The worth of a showdown that is won in `won` and not lost in `unbeaten` of the cases."""
    worth = won * IF_WON[situation] + (unbeaten - won) * IF_TIED[situation]
    worth += (cases - unbeaten) * IF_LOST[situation]
    return put_ladder(out, n, base, 8, worth, SURE * cases)


def features(s, seat, out) -> int:
    # The stage of the next showdown. Player 1 is always the last to draw, burn and play.
    phase = s[PHASE]
    last_size = popcount(s[HAND1])
    pile = s[PILE1]
    wars = HAND_SIZE - last_size
    if phase == DRAW:
        pile -= HAND_SIZE - last_size
        wars = 0
        actor = 0 if popcount(s[HAND0]) < HAND_SIZE else 1
    elif phase == BURN:
        pile -= 1
        actor = 0 if s[PILE0] == s[PILE1] else 1
    else:
        actor = s[TURN]
    step = 2 * phase + (0 if actor == seat else 1)
    stage = 3 * pile + wars
    lead = (s[WON0] - s[WON1]) // 2
    if seat == 1:
        lead = -lead
    near_lead = max(-2, min(2, lead)) + 2
    situation = stage * LEADS + lead + MAX_LEAD

    outlook = WORTH[situation]
    if outlook == SURE or outlook == -SURE:
        out[0] = F_DECIDED + (0 if outlook > 0 else 1)
        return 1

    out[0] = F_STEP + STEPS * seat + step
    out[1] = F_STAGE + stage
    out[2] = F_STAGE_STEP + STEPS * stage + step
    out[3] = F_SITUATION + situation
    n = put_run(out, 4, F_PILE, pile)
    n = put_run(out, n, F_WARS, wars)
    n = put_ladder(out, n, F_LEAD, 5, lead, 5)
    n = put_ladder(out, n, F_OUTLOOK, 6, outlook, SURE)

    # The cards turned up, newest first.
    unseen = 0x4444
    spent = 0
    history = s[REVEALED]
    age = 0
    while history > 1:
        first = (history >> 2) & 3
        second = history & 3
        mine = first if seat == 0 else second
        theirs = second if seat == 0 else first
        unseen -= (1 << (4 * mine)) + (1 << (4 * theirs))
        spent += 1 << (4 * theirs)
        if age < 3:
            n = put(out, n, F_RECENT + 16 * age + 4 * mine + theirs)
        age += 1
        history >>= 4

    # My own cards, and what they leave unseen.
    down = s[FACE_DOWN] - 1 if seat == 0 else -1
    if down >= 0:
        unseen -= 1 << (4 * down)
    hand = s[HAND0 + seat]
    code = 0
    for rank in range(RANK_COUNT):
        held = popcount(count_of(hand, rank))
        code += held << (2 * rank)
        unseen -= held << (4 * rank)
        hidden = count_of(unseen, rank)
        n = put_run(out, n, F_HELD + HAND_SIZE * rank, held)
        n = put_run(out, n, F_UNSEEN + 4 * rank, hidden)
        n = put(out, n, F_RANK + 20 * rank + 5 * held + hidden)
        played = count_of(spent, rank)
        if played > 0:
            n = put(out, n, F_SPENT + 4 * rank + played - 1)
    total = max(1, count_from(unseen, 0))
    hand_id = HAND_ID[code]
    n = put(out, n, F_HAND + hand_id)
    n = put(out, n, F_HAND_STAGE + STAGES * hand_id + stage)
    n = put(out, n, F_HAND_LEAD + NEAR_LEADS * hand_id + near_lead)
    if down >= 0:
        n = put(out, n, F_DOWN + down)
        n = put(out, n, F_DOWN_HAND + HANDS * down + hand_id)
        n = put(out, n, F_DOWN_SITUATION + (STAGES * down + stage) * NEAR_LEADS + near_lead)
        n = put_card(out, n, 0, down, unseen, total)

    # The strength of the cards in hand.
    key_card = down
    slot = 1
    strength = 0
    for rank in range(RANK_COUNT):
        for _ in range((code >> (2 * rank)) & 3):
            if key_card < 0:
                key_card = rank
            n = put_card(out, n, slot, rank, unseen, total)
            strength += edge_of(unseen, total, rank)
            slot += 1
    n = put_ladder(out, n, F_STRENGTH, 9, strength, 3 * total)
    n = put(out, n, F_STRENGTH_STAGE + 7 * stage + share(strength + 3 * total, 6 * total, 6))

    # The next showdown, with my face-down card or else my best one.
    if key_card >= 0:
        weaker = count_from(unseen, key_card + 1)
        no_better = count_from(unseen, key_card)
        n = put_duel(out, n, F_VS_RANDOM, situation, weaker, no_better, total)
        size = HAND_SIZE - wars
        cases = max(1, CHOOSE[4 * total + size])
        won = CHOOSE[4 * weaker + size]
        unbeaten = CHOOSE[4 * no_better + size]
        n = put_duel(out, n, F_VS_BEST, situation, won, unbeaten, cases)
        n = put(out, n, F_BEATS_ALL + share(won, cases, 5))
        n = put(out, n, F_UNBEATEN + share(unbeaten, cases, 5))
    return n
