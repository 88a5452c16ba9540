"""What a call costs: by the price that the user gave, or by the data inside `genai-prices`."""

import math
from contextlib import suppress

from cwm.errors import InputError
from cwm.game.bill import Bill
from cwm.llm.client import LLM, Reply

PRICE = r"^\d+(\.\d+)?(/\d+(\.\d+)?){1,2}$"  # dollars a million tokens: input/output[/cached]


def given_cost(reply: Reply | Bill, price: str) -> float:
    inputs, outputs, *cached = map(float, price.split("/"))
    rebate = (inputs - cached[0]) * reply.cached_tokens if cached else 0.0
    return round((inputs * reply.input_tokens - rebate + outputs * reply.output_tokens) / 1e6, 9)


def repriced(bill: Bill, price: str | None) -> Bill:
    if not (price and bill.tokens):
        return bill
    return bill.model_copy(update={"cost": given_cost(bill, price)})


def listed_cost(reply: Reply, provider: str, model: str, url: str | None) -> float | None:
    """At the prices of the service at `url`. Any other server is taken for the provider's gateway.

    The library fetches nothing unless it is told to.
    """
    import genai_prices  # slow to load

    usage = genai_prices.Usage(
        input_tokens=reply.input_tokens,
        cache_read_tokens=reply.cached_tokens,
        cache_write_tokens=reply.cache_write_tokens,
        output_tokens=reply.output_tokens,
        output_reasoning_tokens=reply.reasoning_tokens,
    )
    with suppress(LookupError, ValueError):
        if url:
            return float(genai_prices.calc_price(usage, model, provider_api_url=url).total_price)
    with suppress(LookupError, ValueError):
        if "gpt-oss" not in model:  # open weights, which anyone may serve
            return float(genai_prices.calc_price(usage, model, provider_id=provider).total_price)
    return None


def check_max_cost(max_cost: float | None) -> None:
    if max_cost is not None and not 0 < max_cost < math.inf:
        raise InputError(f"--max-cost is a number of dollars above 0, not {max_cost:g}.")


def require_price(llm: LLM) -> None:
    """Refuse a limit on cost that could never be reached."""
    if not getattr(llm, "priced", False):
        advice = " Give it in dollars a million tokens, as in MODEL,price=3/15 for input/output."
        raise InputError(
            f"--max-cost needs a price, and none is known for {llm.name}."
            + advice * hasattr(llm, "priced")
        )
