"""Findings and comparisons, on a game whose faults are put there by its options."""

import random
import shlex
from types import SimpleNamespace

import numpy as np
import pytest

from cwm.analysis.games.archive import Move, Played
from cwm.analysis.games.families import Family, families_of
from cwm.analysis.games.players import Player, untaught
from cwm.analysis.stats.choices import Choice
from cwm.analysis.stats.estimates import surely_positive
from cwm.analysis.stats.reach import out_of_reach, usual_moves
from cwm.analysis.stats.uses import Use, Uses
from support import small_pack
from support.cli import run_cwm
from support.market import MARKET
from support.tables import saved

QUICK = "--games", 24, "--sims", 8, "--jobs", 1


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    return saved(MARKET, tmp_path_factory.mktemp("market"))


@pytest.fixture(scope="module")
def varied(market):
    page = market.parent / "varied.html"
    result = run_cwm("analyze", market, "--vary", "ruby=-3,3,9", *QUICK, "--out", page, "--json")
    assert result.exit_code == 0, result.stderr
    return result.json, page.read_text(encoding="utf-8")


def about_moves(analysis):
    findings = [(finding["kind"], finding["subject"]) for finding in analysis["findings"]]
    return [finding for finding in findings if finding[0] in ("dominant", "unused")]


def test_a_card_is_useless_then_fair_then_too_strong(varied):
    comparison, page = varied
    poor, fair, rich = comparison["variants"]
    assert [each["options"]["ruby"] for each in (poor, fair, rich)] == [-3, 3, 9]
    assert about_moves(poor) == [("unused", "takeRuby")]
    assert about_moves(fair) == []
    assert (rich["findings"][0]["kind"], rich["findings"][0]["subject"]) == ("dominant", "takeRuby")
    verdicts = "hardly ever worth taking with ruby=-3; fair with ruby=3; too strong with ruby=9"
    assert comparison["conclusions"][0] == f"“takeRuby” is {verdicts}."
    assert verdicts in page


def test_a_finding_names_a_game_that_replays(varied):
    finding = varied[0]["variants"][2]["findings"][0]
    replay = run_cwm(*shlex.split(finding["game"]["command"])[1:])
    assert replay.exit_code == 0 and "takeRuby" in replay.stdout


def test_a_finding_says_which_option_to_vary(varied, market):
    finding = varied[0]["variants"][2]["findings"][0]
    assert shlex.split(finding["to_try"]) == ["cwm", "analyze", str(market), "--vary", "ruby=3,6,9"]


def test_a_card_that_an_option_takes_off_the_menu_is_out_of_reach():
    usual = usual_moves(MARKET.with_options({"jade_from": 99}))
    menu = "takeRuby", "takeOpal", "takeOnyx"
    games = [SimpleNamespace(moves=[SimpleNamespace(name=name, menu=menu)]) for name in menu * 12]
    assert [card.name for card in out_of_reach(games, usual)] == ["takeJade"]
    assert not list(out_of_reach(games[:12], usual))  # too few games to tell


def test_two_packs_show_that_a_repair_took_a_seats_edge_away(market, tmp_path):
    before = saved(MARKET, tmp_path)
    result = run_cwm("analyze", f"{before}:head_start=9", market, *QUICK, "--json")
    seats = [
        [finding["subject"] for finding in analysis["findings"] if finding["kind"] == "seat"]
        for analysis in result.json["variants"]
    ]
    assert seats == [["player 0"], []]
    wins = result.json["changes"][0]
    assert wins["figure"] == "player 0's share of wins"
    assert wins["sure"] and wins["difference"]["high"] < 0


@pytest.mark.parametrize("vary", ["ruby", "ruby=", "ruby=1,1", "ruby=99", "opal=1,2"])
def test_a_bad_vary_is_refused_before_any_game(market, tmp_path, vary):
    result = run_cwm("analyze", market, "--vary", vary, "--out", tmp_path / "page.html")
    assert result.exit_code == 2 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("move", ["build farm e4", "buildFarm(e4)", "BUILD_FARM:12"])
def test_a_move_belongs_to_the_families_of_its_words(move):
    broader = {Family(verb="build"), Family(verb="build", noun="farm")}
    assert families_of(move) == {Family(move=move), *broader}


def test_a_card_that_is_snapped_up_from_the_middle_on_needs_to_be_cheap():
    def card(offered, taken):
        use = Use(offered, taken, blind=1, ousted=9 * sum(taken), ousted_alike=8 * sum(taken))
        uses = {game: [use] for game in range(8)}
        return Choice(Family("buy gem"), frozenset(["buy gem"]), uses, {}, early_turns=88)

    assert card([6, 8, 0], [1, 7, 0]).prime == slice(1, 3)
    assert card([4, 6, 3], [0, 5, 3]).prime is None  # seldom at hand early, and never sold out
    assert card([0, 2, 2], [0, 2, 2]).prime is None  # the goal of the game


def test_a_move_that_leaves_the_others_on_offer_ousts_none():
    buys = "buy gem", "buy ore"
    turn = [("play coin", ("play coin", *buys)), ("buy gem", buys)]
    moves = [Move(n, 0, name, menu, None, np.empty(0)) for n, (name, menu) in enumerate(turn)]
    game, uses = Played("game", 0, [1, 0], False, [], None, (), moves, [0, 0]), Uses(MARKET)
    uses.families([game])
    assert [uses.of(game, Family(name))[0].ousted for name, _ in turn] == [0, 1]


def test_a_rare_large_loss_does_not_make_a_fair_bet_look_sure():
    rng = random.Random(0)
    runs = [rng.choices([1, -9], [9, 1], k=60) for _ in range(100)]
    sure = [any(surely_positive(r[:n], 0.02, worst=9) for n in range(5, 61, 5)) for r in runs]
    assert sum(sure) <= 2 and surely_positive([1] * 60, 0.02, worst=9)


def test_a_variant_without_training_is_marked_only_beside_trained_ones():
    both = [Player(small_pack("nim"))] * 2
    assert [bool(player.problem) for player in untaught(both, [1])] == [False, True]
    assert untaught(both, [0, 1]) == both


def test_an_option_typed_as_a_game_is_shown_its_form():
    result = run_cwm("analyze", "lantern_fair", "--vary", "players=2,", "3")
    assert result.exit_code == 2 and "no spaces" in " ".join(result.stderr.split())
