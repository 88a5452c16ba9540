"""The kernel of `card_games.Whist`. Ids below 64 lay a card, and the others give one."""

from cwm.worker.compiler.bits import ctz, mix

CONTRACT, STATE_SIZE, MAX_ACTIONS = 1, 14, 52
COUNT, TURN, PLAYED, RANKS, DUMMY, LAID, TABLE = range(4, 11)  # after the four hands


def encode(state):
    hands = [sum(1 << card for card in hand) for hand in state["held"]]
    played, table = -1 if state["played"] is None else state["played"], state["table"]
    rest = [state["count"], state["turn"], played, state["ranks"], int(state["dummy"]), len(table)]
    return [*hands, *rest, *table, *[0] * (4 - len(table))]


def action_name(s, a):
    return f"give {a - 64}" if a >= 64 else f"lay {a}"


def player(s):
    if s[COUNT] < 4 * s[RANKS]:
        return -1
    return s[TURN] if s[0] | s[1] | s[2] | s[3] else -4


def _listed(cards, out, first):
    n = 0
    while cards:
        out[n] = first + ctz(cards)
        cards &= cards - 1
        n += 1
    return n


def legal(s, out):
    hand = s[s[TURN]]
    suit = ((1 << s[RANKS]) - 1) << (s[TABLE] - s[TABLE] % s[RANKS])
    return _listed(hand & suit if s[LAID] and hand & suit else hand, out, 0)


def chance(s, out, weights):
    n = _listed(((1 << 4 * s[RANKS]) - 1) ^ (s[0] | s[1] | s[2] | s[3]), out, 64)
    for i in range(n):
        weights[i] = 1.0
    return n


def apply(s, a, rewards):
    if a >= 64:
        s[s[COUNT] % 4] |= 1 << (a - 64)
        s[COUNT] += 1
        return
    s[s[TURN]] ^= 1 << a
    s[PLAYED] = s[TABLE + s[LAID]] = a
    s[LAID] += 1
    s[TURN] = (s[TURN] + 1) % 4
    if s[LAID] == 4:
        best = 0
        for i in range(1, 4):
            if s[TABLE + i] // s[RANKS] == s[TABLE] // s[RANKS] and s[TABLE + i] > s[TABLE + best]:
                best = i
        s[TURN] = (s[TURN] + best) % 4
        rewards[s[TURN]] += 1.0
        for slot in range(LAID, STATE_SIZE):
            s[slot] = 0


def observe(s, seat):
    key = mix(mix(0, s[seat]), s[3] if s[DUMMY] and s[PLAYED] >= 0 else 0)
    for slot in range(COUNT, STATE_SIZE):
        key = mix(key, s[slot])
    return key
