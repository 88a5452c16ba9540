"""Backgammon on bit planes, so that a checker moves and hits without any branch.

A board word has the mover's points 1..24 and bar (25) at those bits, and the opponent's, in the
opponent's own numbers, 32 bits higher. The halves are swapped when the turn ends. Checkers
that are borne off are not stored.

Slots (all but TO_MOVE are 0 once the game is over):
    ONES, TWOS, FOURS, EIGHTS   board words: the binary digits of each place's checker count
    WALLS       board word: the points on which each side may not land
    MOVES       one bit per legal action; 0 while a roll is awaited
    HIGH, LOW   the highest and the lowest die still to play; 0 if there is none
    DICE_LEFT   how many dice are still to play
    ROLLS       how many rolls there have been
    MOVER       who moves or is about to roll; 0 before the opening roll
    TO_MOVE     0, 1, CHANCE or TERMINAL

Action ids: a player's action is its bit in MOVES, which is the source for the high die,
32 + the source for the low die, and 0 for a pass. A roll is first * 8 + second.
"""

import numpy as np
from bits import below, ctz, nth_bit, popcount, shift_right

CONTRACT = 1

ONES = 0
TWOS = 1
FOURS = 2
EIGHTS = 3
WALLS = 4
MOVES = 5
HIGH = 6
LOW = 7
DICE_LEFT = 8
ROLLS = 9
MOVER = 10
TO_MOVE = 11  # last, so that its bounds check covers all the other slots

STATE_SIZE = 12
SCRATCH_SIZE = 0
MAX_ACTIONS = 30  # the opening rolls, or 15 points for each of two dice

CHANCE = -1
TERMINAL = -4
PASS = 0
PASS_BIT = 1 << PASS

OFF = 0
BAR = 25
HALF = 32
MIRROR = HALF + BAR  # the mover's point p is the opponent's bit MIRROR - p
BAR_BIT = 1 << BAR
OWN_POINTS = BAR_BIT - 2
OWN_PLACES = OWN_POINTS | BAR_BIT
OTHER_POINTS = OWN_POINTS << HALF
HOME_LIMIT = 1 << 7  # a mask of occupied places below this has every checker at home
WITHOUT_BIT_0 = -2
MAX_TURNS = 501
DICE_IN_DOUBLE = 4
UNPLAYED_IN_LAST_DOUBLE = 2

FACES = range(1, 7)
OPENING_IDS = np.array([a * 8 + b for a in FACES for b in FACES if a != b], dtype=np.int64)
# The 15 rolls of two different dice come first, and then the 6 doubles.
ROLL_IDS = np.array(
    [a * 8 + b for a in FACES for b in FACES if a > b] + [a * 8 + a for a in FACES],
    dtype=np.int64,
)
NUM_OPENINGS = 30
NUM_ROLLS = 21
NUM_MIXED_ROLLS = 15


# ---------------------------------------------------------------- Finding moves
# These take integers only, and serve encode too. `occupied` is the mask of the mover's places,
# and `stacked` that of the places with two or more checkers.


def _open_sources(occupied, walls, die):
    """The places from which this die could move a checker, if the bar had no priority."""
    sources = occupied & ~(walls << die) & (WITHOUT_BIT_0 << die)  # only places above the die
    if occupied < HOME_LIMIT:
        # A die bears off from its own point, or from the highest one if that is lower.
        lower = occupied >> 1  # smeared into all the bits below the highest point
        lower |= lower >> 1
        lower |= lower >> 2
        lower |= lower >> 4
        exact = 1 << die
        sources |= occupied & (exact | (~lower & (exact - 1)))
    return sources


def _movable(occupied):
    """A mask that leaves only the bar while a checker is on it, and else everything."""
    return occupied & ~(OWN_POINTS * (occupied >> BAR))


def _sources(occupied, walls, die):
    """The places from which this die, taken alone, can move a checker."""
    return _open_sources(occupied, walls, die) & _movable(occupied)


def _playing_both(occupied, stacked, walls, sources, die, other_die):
    """Those of a die's sources after whose move the other die can be played."""
    result = 0
    while sources != 0:
        bit = sources & -sources
        sources ^= bit
        after = (occupied ^ (bit & ~stacked)) | ((bit >> die) & WITHOUT_BIT_0)
        # A hit removes only a lone checker, so the walls stay as they are.
        result |= bit if _sources(after, walls, other_die) != 0 else 0
    return result


def _exact_moves(occupied, stacked, walls, high, low):
    """The moves for two different dice, by trying each one: needed only in tight positions."""
    high_sources = _sources(occupied, walls, high)
    low_sources = _sources(occupied, walls, low)
    both = _playing_both(occupied, stacked, walls, high_sources, high, low)
    both |= _playing_both(occupied, stacked, walls, low_sources, low, high) << HALF
    if both != 0:
        return both
    if high_sources != 0:
        return high_sources
    return low_sources << HALF


def _legal_mask(occupied, stacked, walls, high, low):
    """The MOVES slot for these dice."""
    high_open = _open_sources(occupied, walls, high)
    low_open = _open_sources(occupied, walls, low)
    movable = _movable(occupied)
    # With nothing above the low die, both dice bear off the same checker: the high one counts.
    two_dice = (high != low) & (occupied >= (2 << low))
    moves = (high_open & movable) | (((low_open & movable) << HALF) if two_dice else 0)

    # A die surely stays playable if it has two sources on the points, or one that the other die
    # cannot empty: a stack, a point that only this die can leave, or any point while entering.
    safe = stacked | (high_open ^ low_open) | ~movable
    high_points = high_open & OWN_POINTS
    low_points = low_open & OWN_POINTS
    high_spare = high_points & ((high_points - 1) | safe)
    low_spare = low_points & ((low_points - 1) | safe)
    # A single candidate move, or none, needs no test either.
    if two_dice & (min(high_spare, low_spare) == 0) & ((moves & (moves - 1)) != 0):
        moves = _exact_moves(occupied, stacked, walls, high, low)
    return moves if moves != 0 else PASS_BIT


# ---------------------------------------------------------------- Changing the board


def _take(ones, twos, fours, eights, places):
    """The planes with one checker fewer on each of these places (a ripple borrow)."""
    borrow_two = places & ~ones
    borrow_four = borrow_two & ~twos
    borrow_eight = borrow_four & ~fours
    return ones ^ places, twos ^ borrow_two, fours ^ borrow_four, eights ^ borrow_eight


def _put(ones, twos, fours, eights, places):
    """The planes with one checker more on each of these places (a ripple carry)."""
    carry_two = places & ones
    carry_four = carry_two & twos
    carry_eight = carry_four & fours
    return ones ^ places, twos ^ carry_two, fours ^ carry_four, eights ^ carry_eight


def _mirrored(word, point):
    """The word's bit for one of the mover's points, moved to the opponent's bit for it."""
    return ((word >> point) & 1) << (MIRROR - point)


def _swap_sides(word):
    """A board word as the other player has it."""
    return (word << HALF) | shift_right(word, HALF)


# ---------------------------------------------------------------- Plain Python


def encode(state):
    """The slots for one of the model's states."""
    if state["rewards"] is not None:
        return [0] * TO_MOVE + [TERMINAL]
    dice, checkers = state["dice"], state["checkers"]
    mover = state["player"] or 0
    planes = [0, 0, 0, 0]
    walls = 0
    for offset, owner in ((0, mover), (HALF, 1 - mover)):
        for point in range(1, BAR + 1):
            for digit in range(4):
                planes[digit] |= ((checkers[owner][point] >> digit) & 1) << (offset + point)
            if point != BAR and checkers[1 - owner][BAR - point] >= 2:
                walls |= 1 << (offset + point)
    if not dice:
        return planes + [walls, 0, 0, 0, 0, state["rolls"], mover, CHANCE]
    stacked = planes[TWOS] | planes[FOURS] | planes[EIGHTS]
    occupied = (planes[ONES] | stacked) & OWN_PLACES
    moves = int(_legal_mask(occupied, stacked, walls, dice[0], dice[-1]))
    return planes + [walls, moves, dice[0], dice[-1], len(dice), state["rolls"], mover, mover]


def action_name(s, a):
    """The model's name for an action."""
    if s[TO_MOVE] == CHANCE:
        return f"{a >> 3}-{a & 7}"
    if a == PASS:
        return "pass"
    source = a % HALF
    target = source - (s[HIGH] if a < HALF else s[LOW])
    source_name = "bar" if source == BAR else str(source)
    target_name = "off" if target <= OFF else str(target)
    return f"{source_name}/{target_name}"


# ---------------------------------------------------------------- The interface


def player(s):
    return s[TO_MOVE]


def legal(s, out):
    moves = s[MOVES]
    count = 0
    while moves != 0:
        out[count] = ctz(moves)
        count += 1
        moves &= moves - 1
    return count


def random_action(s, bits):
    moves = s[MOVES]
    return nth_bit(moves, below(bits, popcount(moves)))


def chance(s, out, weights):
    if s[ROLLS] == 0:
        for i in range(NUM_OPENINGS):
            out[i] = OPENING_IDS[i]
            weights[i] = 1.0
        return NUM_OPENINGS
    # The last entry is written first, so that the other bounds checks can be optimised away.
    out[NUM_ROLLS - 1] = ROLL_IDS[NUM_ROLLS - 1]
    weights[NUM_ROLLS - 1] = 1.0
    for i in range(NUM_ROLLS - 1):
        out[i] = ROLL_IDS[i]
    for i in range(NUM_MIXED_ROLLS):
        weights[i] = 2.0
    for i in range(NUM_MIXED_ROLLS, NUM_ROLLS - 1):
        weights[i] = 1.0
    return NUM_ROLLS


def apply(s, a, rewards):
    to_move = s[TO_MOVE]
    mover = s[MOVER]
    rolls = s[ROLLS]
    ones = s[ONES]
    twos = s[TWOS]
    fours = s[FOURS]
    eights = s[EIGHTS]
    walls = s[WALLS]
    stacked_before = twos | fours | eights

    if to_move == CHANCE:
        first = a >> 3
        second = a & 7
        if rolls == 0:  # the higher die starts; the position is symmetric, so nothing is swapped
            mover = 0 if first > second else 1
            s[MOVER] = mover
        high = max(first, second)
        low = min(first, second)
        occupied = (ones | stacked_before) & OWN_PLACES
        s[MOVES] = _legal_mask(occupied, stacked_before, walls, high, low)
        s[HIGH] = high
        s[LOW] = low
        s[DICE_LEFT] = DICE_IN_DOUBLE if first == second else 2
        s[ROLLS] = rolls + 1
        s[TO_MOVE] = mover
        return

    # Move the checker. Bit 0 is masked away, so a checker borne off just vanishes, and a pass
    # (from 0 to 0) changes nothing and then ends the turn for want of a move.
    high = s[HIGH]
    low = s[LOW]
    die = high if a < HALF else low
    source = a & (HALF - 1)
    target = max(source - die, OFF)
    hit = ones & (1 << (MIRROR - target)) & OTHER_POINTS
    leaving = (1 << source) & WITHOUT_BIT_0
    arriving = ((1 << target) & WITHOUT_BIT_0) | (hit << target)  # a hit lands on the other bar
    ones, twos, fours, eights = _take(ones ^ hit, twos, fours, eights, leaving)
    ones, twos, fours, eights = _put(ones, twos, fours, eights, arriving)
    stacked = twos | fours | eights
    occupied = (ones | stacked) & OWN_PLACES
    changed = stacked ^ stacked_before
    walls ^= (_mirrored(changed, source) | _mirrored(changed, target)) & OTHER_POINTS

    # The turn goes on if a die is left that can be played.
    left = s[DICE_LEFT] - 1
    last_turn = rolls >= MAX_TURNS
    next_die = high + low - die  # the other die, or the same number after a double
    moves = _sources(occupied, walls, next_die)
    cut_short = last_turn & (left == UNPLAYED_IN_LAST_DOUBLE)
    if left != 0 and moves != 0 and not cut_short:
        s[ONES] = ones
        s[TWOS] = twos
        s[FOURS] = fours
        s[EIGHTS] = eights
        s[WALLS] = walls
        s[MOVES] = moves
        s[HIGH] = next_die
        s[LOW] = next_die
        s[DICE_LEFT] = left
        return

    if occupied == 0 or last_turn:
        if occupied == 0:
            rewards[mover] += 1.0
            rewards[1 - mover] -= 1.0
        for slot in range(TO_MOVE):
            s[slot] = 0
        s[TO_MOVE] = TERMINAL
        return

    # Hand the dice to the opponent.
    s[ONES] = _swap_sides(ones)
    s[TWOS] = _swap_sides(twos)
    s[FOURS] = _swap_sides(fours)
    s[EIGHTS] = _swap_sides(eights)
    s[WALLS] = _swap_sides(walls)
    s[MOVES] = 0
    s[HIGH] = 0
    s[LOW] = 0
    s[DICE_LEFT] = 0
    s[MOVER] = 1 - mover
    s[TO_MOVE] = CHANCE
