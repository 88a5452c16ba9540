"""Tokens and money in words."""

from cwm.game.bill import Bill


def dollars(cost: float) -> str:
    """To the cent, or finer for a sum that is less than ten of them."""
    if 0 < cost < 0.0001:
        return "<$0.0001"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def stopped_at(cost: float) -> str:
    return (
        f"Stopped at a cost of {dollars(cost)}. The same command with a higher --max-cost goes on"
        " from here, and pays for no reply twice."
    )


def token_counts(bill: Bill) -> str:
    cached = f" ({bill.cached_tokens:,} cached)" * bool(bill.cached_tokens)
    reasoning = f" ({bill.reasoning_tokens:,} reasoning)" * bool(bill.reasoning_tokens)
    return f"{bill.input_tokens:,} in{cached}, {bill.output_tokens:,} out{reasoning}"


def itemized(bill: Bill) -> str:
    cost = "price unknown" if bill.cost is None else dollars(bill.cost)
    return f"{token_counts(bill)}, {cost}" if bill.tokens else "no tokens counted"
