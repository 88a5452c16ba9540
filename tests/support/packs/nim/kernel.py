CONTRACT = 1
STATE_SIZE = 2
MAX_ACTIONS = 3


def encode(state):
    return [state["stones"], state["turn"]]


def action_name(s, a):
    return f"take {a}"


def player(s):
    return s[1] if s[0] else -4


def legal(s, out):
    count = min(s[0], 3)
    for i in range(count):
        out[i] = i + 1
    return count


def apply(s, a, rewards):
    s[0] -= a
    if s[0] == 0:
        rewards[s[1]] += 1.0
        rewards[1 - s[1]] -= 1.0
    s[1] = 1 - s[1]
