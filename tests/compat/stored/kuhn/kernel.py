CONTRACT = 1
STATE_SIZE = 3  # the two cards (-1 until dealt), and the bets as bits after a leading 1
MAX_ACTIONS = 3
NAMES = ("J", "Q", "K", "pass", "bet")


def encode(state):
    cards = [NAMES.index(card) for card in state["cards"]] + [-1, -1]
    return [cards[0], cards[1], int("1" + state["bets"].replace("p", "0").replace("b", "1"), 2)]


def action_name(s, a):
    return NAMES[a]


def player(s):
    if s[1] < 0:
        return -1
    if s[2] == 1 or s[2] == 5:
        return 0
    return 1 if s[2] < 4 else -4


def legal(s, out):
    out[0] = 3
    out[1] = 4
    return 2


def chance(s, out, weights):
    count = 0
    for card in range(3):
        if card != s[0]:
            out[count] = card
            weights[count] = 1.0
            count += 1
    return count


def apply(s, a, rewards):
    if a < 3:
        s[0 if s[0] < 0 else 1] = a
        return
    s[2] = 2 * s[2] + a - 3
    if player(s) == -4:
        if s[2] & 3 == 2:
            won = 1.0 if s[2] == 6 else -1.0
        else:
            won = (2.0 if s[2] & 1 else 1.0) * (1 if s[0] > s[1] else -1)
        rewards[0] += won
        rewards[1] -= won


def observe(s, seat):
    return 16 * s[seat] + s[2]
