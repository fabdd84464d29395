"""How figures are written for people."""

from __future__ import annotations

from collex.report.exhibits import GridColumn


def percent(share: float) -> str:
    """A share as "12.5%", with more digits for a tiny one."""
    return f"{share * 100:.2g}%" if 0 < share < 0.001 else f"{share:.1%}"


def decimal(value: float) -> str:
    """A figure with three decimals, or five for a small one."""
    return f"{value:.{5 if 0 < abs(value) < 0.01 else 3}f}".replace("-", "−")


def p_value(p: float) -> str:
    """A p-value with as many decimals as it needs."""
    return "< 0.0001" if p < 0.0001 else f"{p:.{5 if p < 0.001 else 4 if p < 0.01 else 3}f}"


def p_clause(p: float) -> str:
    """A p-value for a sentence: "p = 0.031" or "p < 0.0001"."""
    return f"p {'' if p < 0.0001 else '= '}{p_value(p)}"


def about(number: float) -> str:
    """An estimate with no more digits than it deserves: 400, 1,500, 30,000."""
    digits = 2 if f"{number:e}".startswith("1") else 1
    return f"{float(f'{number:.{digits}g}'):,.0f}"


def signed(number: int) -> str:
    """A whole number with its sign."""
    return f"{number:+,}".replace("-", "−") if number else "0"


def signed_decimal(value: float) -> str:
    """A difference with its sign."""
    return f"{value:+.{4 if abs(value) < 0.001 else 3}f}".replace("-", "−")


def count_column(name: str, label: str | None = None) -> GridColumn:
    """A column of whole numbers. `label` is its heading, if that is not its `name`."""
    return GridColumn(name, "{:,}".format, "number", label)


def decimal_column(name: str, label: str | None = None) -> GridColumn:
    """A column of decimals. `label` is its heading, if that is not its `name`."""
    return GridColumn(name, decimal, "number", label)


def share_column(name: str) -> GridColumn:
    """Precision or recall, with as many digits in every row."""
    return GridColumn(name, "{:.3f}".format, "number")


def percent_column(name: str) -> GridColumn:
    """A column of shares, shown as percentages."""
    return GridColumn(name, percent, "number")


def p_column(name: str, label: str | None = None) -> GridColumn:
    """A column of p-values. `label` is its heading, if that is not its `name`."""
    return GridColumn(name, p_value, "number", label)
