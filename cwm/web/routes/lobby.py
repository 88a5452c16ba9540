"""Choose a game, its options and its players."""

from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from cwm.agents.levels import LEVELS
from cwm.agents.specs import HUMAN, parse_spec
from cwm.errors import InputError
from cwm.game.pack import Pack
from cwm.game.settings import spell
from cwm.game.staleness import stale_rules
from cwm.game.store import known_games, load_pack
from cwm.play.covers import cover_of
from cwm.web.pages import page, rules_html
from cwm.web.refusals import NotFoundError
from cwm.web.routes.common import for_the_host, form, hall
from cwm.web.routes.hosting import first_page
from cwm.web.tables.booking import PACES, USUAL_OPPONENT
from cwm.web.wording import role_of

# A page can ask for these alone. Other agents run code or spend money.
_AGENTS = [HUMAN, *(f"cwm:level={level.name}" for level in LEVELS), "random"]


async def lobby(request: Request) -> Response:
    if not request.state.host:
        return page(request, "guest")
    games, unreadable = await run_in_threadpool(_games, request.app.state.packs)
    bookings = [table.booking for table in hall(request).tables]
    packs, shelves = request.app.state.packs, list(enumerate(request.app.state.shelves))
    return page(
        request,
        "lobby",
        games=games,
        unreadable=unreadable,
        bookings=bookings,
        shelves=[(n, path) for n, path in shelves if str(path) not in packs],
        folders=[(n, path) for n, path in shelves if str(path) in packs],
        first_page=first_page,
    )


@for_the_host
async def cover(request: Request) -> Response:
    pack = await run_in_threadpool(_pack, request.query_params.get("game", ""))
    if (picture := await run_in_threadpool(cover_of, pack)) is None:
        raise NotFoundError("This game has no picture.")
    return Response(picture, media_type="image/svg+xml")


@for_the_host
async def setup(request: Request) -> Response:
    game = request.query_params.get("game", "").strip()
    return _setup_page(request, game, await run_in_threadpool(_pack, game), {})


@for_the_host
async def start(request: Request) -> Response:
    given = await form(request)
    pack = await run_in_threadpool(_pack, given.get("game", ""))
    try:
        chosen = {key[7:]: value for key, value in given.items() if key.startswith("option.")}
        variant = pack.with_options(chosen)
        agents = [given.get(f"seat.{seat}", "") for seat in range(variant.players)]
        if not set(agents) <= set(_AGENTS) or given.get("pace", "normal") not in PACES:
            raise InputError("Choose a person or a level for each seat, and a pace.")
        table = await run_in_threadpool(
            lambda: hall(request).open(
                variant,
                [parse_spec(agent) for agent in agents],
                pace=PACES[given.get("pace", "normal")],
                undo="undo" in given,
                hints="hints" in given,
            )
        )
    except InputError as error:
        return _setup_page(request, given["game"], pack, given, str(error))
    return RedirectResponse(first_page(table.booking), 303)


def _pack(game: str) -> Pack:
    if not game:
        raise InputError("Give a game’s name, or the folder of a pack.")
    return load_pack(game)


def _games(named: list[str]) -> tuple[dict[str, Pack], list[str]]:
    games, unreadable = {}, []
    for game in [*named, *known_games()]:
        try:
            games[game] = load_pack(game)
        except InputError as error:
            unreadable.append(f"Left out {game}. {error}")
    return dict(sorted(games.items(), key=lambda item: item[1].bundled)), unreadable


def _setup_page(
    request: Request, game: str, pack: Pack, given: Mapping[str, str], problem: str = ""
) -> Response:
    """`given` is a form that was refused, which is shown again as it was."""
    seats = range(max(pack.settings.player_counts))
    values = {f"option.{name}": spell(value) for name, value in pack.options.items()}
    values |= {f"seat.{seat}": USUAL_OPPONENT if seat else HUMAN for seat in seats}
    return page(
        request,
        "setup",
        status=400 if problem else 200,
        game=game,
        pack=pack,
        seats=seats,
        agents={agent: role_of(agent) for agent in _AGENTS},
        paces=PACES,
        values=values | {"pace": "normal"} | dict(given),
        problem=problem or stale_rules(pack),
        rules=rules_html(pack.rules),
    )


ROUTES = [
    Route("/", lobby),
    Route("/cover", cover),
    Route("/new", setup),
    Route("/tables", start, methods=["POST"]),
]
