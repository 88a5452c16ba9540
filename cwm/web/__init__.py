"""The browser front end: a lobby, tables and replays, drawn on the server."""
