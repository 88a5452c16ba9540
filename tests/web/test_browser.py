"""Whole games by clicks, in Chromium."""

import json
import random
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from cwm.game.records import read_records
from cwm.game.store import load_pack
from support import small_pack, with_board
from support.web import Site, on_disk

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="The browser tests need chromium on the PATH: apt-get install chromium"
)
expect.set_options(timeout=60_000)
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
# Where a person would click for each target: the middle of its outline.
LOOK = """() => {
  const status = document.getElementById("status").className;
  const places = [...document.querySelectorAll(".target .halo")].map((halo) => {
    const box = halo.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
  });
  return { status, places, stamp: document.querySelector("main").dataset.stamp };
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--no-proxy-server"])


@pytest.fixture
def visit(browser):
    """Open an address in a browser of its own. No script may fail, and nothing be blocked."""
    contexts, errors = [], []

    def opened(url, **device):
        contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        page.received = []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: page.received.append(f)))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Policy" in line.text and errors.append(line.text))
        if "/t/" not in url:  # the lobby would start workers to draw every game
            page.route(re.compile(r"/cover\?game=(?!connect_four)"), lambda route: route.abort())
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def look(page, after=None):
    """Wait until it is this page's turn or the end, in a position other than `after`."""
    page.wait_for_selector(f"main:not([data-stamp='{after}']) #status:is(.mine, .over)")
    return page.evaluate(LOOK)


def click_a_move(page, seen, rng):
    """Click targets until they make a move."""
    while True:
        page.mouse.click(*rng.choice(seen["places"]))
        later = page.evaluate(LOOK)
        if later["stamp"] != seen["stamp"] or not later["places"]:
            return
        seen = later


def play_out(page):
    rng, seen, moves = random.Random(0), look(page), 0
    while seen["status"] == "mine":
        click_a_move(page, seen, rng)
        seen, moves = look(page, seen["stamp"]), moves + 1
    return moves


def moves_by(seat, booking):
    [record] = read_records(booking.moves_path)
    assert not record.unfinished
    return sum(step.player == seat for step in record.steps)


def test_a_grid_game_from_the_lobby_to_its_replay(site, visit):
    page = visit(site.host_link())
    game = page.get_by_role("link", name="Connect four")
    expect(game.locator("img")).not_to_have_js_property("naturalWidth", 0)
    game.click()
    page.get_by_label("Player 1").select_option("random")
    page.get_by_label("pace").select_option("instant")
    page.get_by_role("button", name="Start").click()
    start = look(page)
    page.locator(".twin").first.click()  # the top of the first column
    look(page, start["stamp"])
    assert page.inner_text("#log .mine") == "You: 1"
    assert 1 + play_out(page) == moves_by(0, site.hall.tables[0].booking) >= 4
    verdict, board = page.inner_text("#status"), page.inner_html("#board > svg")
    assert re.fullmatch(r"You win!|Player 1 wins\.|A draw\.", verdict)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator("#status")).to_have_text("The start")
    assert page.inner_html("#board > svg") != board
    page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_contain_text("You:")
    expect(page.locator("#board .marked")).not_to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator("#status")).to_have_text(verdict)


def test_backgammon(site, visit):
    booking = site.table(load_pack("backgammon"), "human", "random", seed=13)  # a short game
    assert (
        play_out(visit(site.url(booking.links[0]), viewport=PHONE["viewport"]))
        == moves_by(0, booking)
        > 10
    )


def test_two_browsers_never_receive_each_others_cards(site, visit, tmp_path):
    booking = site.table(on_disk(with_board("spyglass"), tmp_path), "human", "human", "random")
    pages = [visit(site.url(booking.links[0])), visit(site.url(booking.links[1]), **PHONE)]
    rng, stamps = random.Random(0), [None, None]
    for seat in [0, 1] * 4:
        seen = look(pages[seat], stamps[seat])
        click_a_move(pages[seat], seen, rng)
        stamps[seat] = seen["stamp"]
    for page in pages:
        page.wait_for_selector("#status.over")
    actions = read_records(booking.moves_path)[0].actions
    cards = [int(action.split()[1]) for action in actions]
    for seat, page in enumerate(pages):
        hand = cards[seat:9:3]
        spied = max(set(cards[cards[12 + seat] : 9 : 3]) - set(cards[9:12]))
        frames = [frame for frame in map(json.loads, page.received) if "stamp" in frame]
        for frame in frames:
            length = int(frame["stamp"].rpartition(".")[2])
            known = {*hand, *cards[15:length], *[spied] * (length > 12 + seat)}
            named = re.findall(
                r"(?:card|played|bury|play|the|saw a|#39;s) (\d+)", json.dumps(frame)
            )
            assert set(map(int, named)) <= known
        assert all(f"card {card}" in page.received[-len(frames)] + str(frames) for card in hand)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        lines = [line.strip() for line in page.locator("#log li").all_text_contents()]
        since_my_move = page.locator("#latest span").all_text_contents()
        assert since_my_move == lines[-3 + seat :] and page.locator("#latest .mine").count() == 1
        replay = page.request.get(f"{page.url}/replay?seat={1 - seat}")
        assert replay.status == 403


def test_a_pack_with_no_board_stays_text_and_outlives_its_server(visit, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    nim = small_pack("nim").with_settings(name=markup)
    model = f"{nim.model}\ndef render(observation):\n    return {markup!r} + str(observation)\n"
    pack = on_disk(nim.with_files({"model.py": model, "rules.md": f"{markup} ![](/x)"}), tmp_path)
    with Site() as site:
        booking = site.table(pack, "human", "random")
        page = visit(site.url(booking.links[0]))
        seen = look(page)
        assert markup in page.inner_text("#board") and page.locator("img").count() == 1  # the logo
        page.get_by_label("Find a move").fill("1")
        expect(page.locator("#moves button")).to_have_count(1)
        page.locator("#moves button").dblclick(delay=100)
        seen = look(page, seen["stamp"])
        log = page.inner_text("#log")
        assert log.count("You:") == 1
    expect(page.locator("#status")).to_contain_text("The connection is lost")
    with Site(site.address.port):
        assert look(page) == seen
        page.reload()
        assert look(page) == seen and page.inner_text("#log") == log
        while seen["status"] == "mine":
            page.locator("#moves button").first.click()
            seen = look(page, seen["stamp"])
    assert moves_by(0, booking) > 1


def test_the_keyboard_begins_cancels_finishes_and_undoes_a_move(site, visit, tmp_path):
    booking = site.table(on_disk(with_board("spyglass"), tmp_path), "human", "random", "random")
    page = visit(site.url(booking.links[0]))
    start = look(page)
    page.locator(".target").first.focus()
    for key, chosen in [("ArrowRight", 0), ("Enter", 1), ("Escape", 0), ("Space", 1)]:
        page.keyboard.press(key)
        expect(page.locator(".chosen")).to_have_count(chosen)
    expect(page.locator(".target:focus")).to_have_attribute("aria-label", re.compile("Bury"))
    page.keyboard.press("Enter")
    later = look(page, start["stamp"])
    expect(page.locator("#spoken")).to_contain_text("Your move")
    expect(page.locator(".target:focus")).to_have_count(1)
    page.keyboard.press("u")
    assert look(page, later["stamp"])["places"] == start["places"]


def test_a_tall_board_folds_on_a_laptop_and_scrolls_to_its_targets_on_a_phone(site, visit):
    booking = site.table(load_pack("lantern_fair"), "human", "random")
    page = visit(site.url(booking.links[0]), viewport={"width": 1280, "height": 640})
    start = look(page)
    assert page.evaluate("document.querySelector('.scene').getScreenCTM().a") > 1
    page.mouse.click(*start["places"][-1])
    look(page, start["stamp"])
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator("#board.folded")).to_have_count(0)
    page.reload()
    places, floor = look(page)["places"], page.locator(".prompt").bounding_box()["y"]
    assert page.evaluate("scrollY") > 0 and all(0 < y < floor for _, y in places)


def test_the_host_is_told_how_to_be_the_host_again_after_a_restart(visit):
    with Site() as site:
        table = f"/t/{site.table(small_pack('nim'), 'human', 'human').links[0]}"
        page = visit(site.host_link(table))
        look(page)
        expect(page.locator("#lapsed")).to_be_hidden()
    with Site(site.address.port) as site:
        expect(page.locator("#lapsed")).to_be_visible()
        page.reload()
        expect(page.locator("#lapsed")).to_be_visible()
        expect(page.get_by_role("link", name="Invite")).to_be_hidden()
        assert "lapsed" not in site.request(table).text  # a guest
        page.request.get(site.host_link(table))
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.get_by_role("link", name="Invite")).to_be_visible()


def test_the_question_that_was_asked_last_is_the_one_that_is_answered(site, visit):
    page, asked = visit(site.url(site.table(small_pack("nim"), "human", "random").links[0])), {}
    page.route(
        re.compile("/(hint|why)$"), lambda r: asked.update({r.request.url.split("/")[-1]: r})
    )
    look(page)
    page.click("#hint")
    with page.expect_request("**/why"):
        page.click("#why")
    while len(asked) < 2:
        page.wait_for_timeout(10)
    for name in ("why", "hint"):
        with page.expect_response(f"**/{name}"):
            asked[name].fulfill(json={"action": "1", "html": name})
    expect(page.locator("#advice")).to_have_text("why")


def test_a_named_pack_is_started_from_the_top_of_the_lobby(visit, tmp_path):
    nim = small_pack("nim")
    options = {name: {"default": name == "misere"} for name in ("misere", "quick")}
    pack = on_disk(nim.with_settings(options=options), tmp_path)
    with Site(packs=[str(pack.path)], shelves=[pack.path]) as site:
        page = visit(site.host_link(), viewport={"width": 800, "height": 360})
        page.locator("main a").first.click()
        expect(page.get_by_role("button", name="Start")).to_be_in_viewport()
        page.get_by_label("Player 1").select_option("human")
        page.get_by_label("Misere").uncheck()
        page.get_by_label("Quick").check()
        page.get_by_role("button", name="Start").click()
        page.wait_for_url("**/tables/*")
        assert site.hall.tables[0].booking.options == {"misere": False, "quick": True}
