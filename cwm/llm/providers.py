"""From a spec such as `openai/MODEL,url=...` to an LLM."""

import os
import re

from cwm.errors import InputError, unknown
from cwm.game.files import parse, user_path
from cwm.llm.client import LLM
from cwm.llm.exchange import Exchange
from cwm.llm.options import ServiceOptions, key_variable

DEFAULT_MODELS = {"anthropic": "claude-opus-5-6", "openai": "gpt-6.2-sol"}
CHOICES = """Choose an LLM:
  anthropic/MODEL  with ANTHROPIC_API_KEY set
  openai/MODEL     with OPENAI_API_KEY set; for a compatible server, openai/MODEL,url=URL
  exchange/DIR     needs no key: paste the prompts that appear in DIR into any chat"""


def configured_providers() -> list[str]:
    """The providers whose key is set."""
    return [name for name in DEFAULT_MODELS if os.environ.get(key_variable(name), "").strip()]


def open_llm(spec: str | None, **options: object) -> LLM:
    """The LLM that `spec` names, or with None that of the provider whose key is set.

    `options` are those of `ServiceOptions`, such as `url`. They may also follow a comma in `spec`.
    """
    if spec is None:
        if not (configured := configured_providers()):
            raise InputError(f"No LLM was named, and no provider's key is set. {CHOICES}")
        spec = f"{configured[0]}/{DEFAULT_MODELS[configured[0]]}"
    options = {key: value for key, value in options.items() if value is not None}
    provider, slash, target = spec.strip().partition("/")
    if provider not in (*DEFAULT_MODELS, "exchange"):
        error = unknown("LLM provider", provider.split(",")[0], [*DEFAULT_MODELS, "exchange"])
        raise error if slash else InputError(f"{error} {CHOICES}")
    if provider == "exchange":
        # A folder's name may hold a comma, so only this one option is split from it.
        if match := re.fullmatch(r"(.*),\s*pictures=([^/\\]*)", target):
            target, options = match[1], {"pictures": match[2].strip()} | options
        if not target:
            raise InputError("Name the exchange's folder, as in exchange/prompts.")
        if others := options.keys() - {"pictures"}:
            raise InputError(f"The option {min(others)!r} does not apply to exchange/DIR.")
        pictures = parse(ServiceOptions, options, "exchange/DIR").pictures
        return Exchange(user_path(target), pictures=pictures)
    model, *pairs = (part.strip() for part in target.split(","))
    if not model:
        raise InputError(f"Name the model, as in {provider}/{DEFAULT_MODELS[provider]}.")
    given = dict(pair.partition("=")[::2] for pair in pairs) | options
    for key in sorted(given.keys() - ServiceOptions.model_fields.keys()):
        raise unknown("LLM option", key, ServiceOptions.model_fields)
    settings = parse(ServiceOptions, given, f"{provider}/{model}")
    if provider == "anthropic":
        from cwm.llm.anthropic_service import AnthropicService

        return AnthropicService(model, settings)
    from cwm.llm.openai_service import OpenAIService

    return OpenAIService(model, settings)
