"""What one server takes on. docs/browser.md states them."""

MAX_TABLES = 200  # in the lobby
MAX_AWAKE = 16  # with workers
IDLE_SECONDS = 600.0  # until a table or a replay gives up its workers
MAX_REPLAYS = 4  # with workers
MAX_TABS = 8  # for one seat
MAX_SPECTATORS = 50
MAX_WAITING = 32  # requests at one table
MAX_BODY_BYTES = 32_000
MAX_NAME_LENGTH = 24
MAX_REPORT_LENGTH = 2_000
MAX_REPORTS = 50  # from one table
MAX_PAGE_BYTES = 50_000_000  # of a file in a folder that the host shows
