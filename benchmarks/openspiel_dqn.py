"""OpenSpiel's DQN on `cwm.to_openspiel`. It needs `pip install torch dm-tree`.

    python benchmarks/openspiel_dqn.py tic_tac_toe leduc_poker

It learns the first seat against random play. Its mean return in fresh games is shown beside that
of random play in the same seat, each with a 95% interval.
"""

import argparse
import statistics
import sys
from typing import Any

import numpy as np
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.random_agent import RandomAgent
from open_spiel.python.pytorch.dqn import DQN

import cwm


def play(env: Any, agents: list[Any], *, learning: bool) -> float:
    """One game. Gives the first seat's return."""
    step = env.reset()
    while not step.last():
        choice = agents[step.current_player()].step(step, is_evaluation=not learning)
        step = env.step([choice.action])
    for agent in agents:
        agent.step(step, is_evaluation=not learning)
    return float(step.rewards[0])


def compare(game: str, training: int, games: int) -> None:
    np.random.seed(0)  # OpenSpiel's agents draw from the global generator
    env = rl_environment.Environment(cwm.to_openspiel(game, stable_actions=True))
    env.seed(0)
    actions = env.action_spec()["num_actions"]
    learner = DQN(
        0,
        env.observation_spec()["info_state"][0],
        actions,
        hidden_layers_sizes=[64],
        batch_size=64,
        optimizer_str="adam",
        learning_rate=0.002,
        learn_every=4,
        min_buffer_size_to_learn=200,
        update_target_network_every=100,
        epsilon_decay_duration=2 * training,
        epsilon_decay_schedule_str="linear",
    )
    plain, *others = (RandomAgent(seat, actions) for seat in range(env.num_players))
    for _ in range(training):
        play(env, [learner, *others], learning=True)
    for name, first in (("DQN", learner), ("random", plain)):
        returns = [play(env, [first, *others], learning=False) for _ in range(games)]
        margin = 1.96 * statistics.stdev(returns) / games**0.5
        sys.stdout.write(f"{game:16} {name:7} {statistics.mean(returns):+.2f} ± {margin:.2f}\n")
        sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="GAME")
    parser.add_argument("--training", type=int, default=1500, help="games to learn from")
    parser.add_argument("--games", type=int, default=750, help="fresh games for each figure")
    given = parser.parse_args()
    for game in given.names:
        compare(game, given.training, given.games)


if __name__ == "__main__":
    main()
