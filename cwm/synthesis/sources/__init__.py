"""A game's files as people have them, turned into text and pictures for an LLM.

`read` joins the files, `formats` picks a reader for each, and `pictures` fits what they show into
one request. A reader's library is loaded only when a file needs it.
"""

from cwm.synthesis.sources.limits import MAX_FILE_BYTES
from cwm.synthesis.sources.names import default_name
from cwm.synthesis.sources.read import Sources, from_text, read_sources, sources_from

__all__ = ["MAX_FILE_BYTES", "Sources", "default_name", "from_text", "read_sources", "sources_from"]
