"""Options and types that several commands share."""

import math
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path, readable=False)

device_option = click.option(
    "--device", default="auto", show_default=True, metavar="D", help="auto, cpu, cuda, cuda:N or mps."
)


class Number(click.FloatRange):
    """click's range lets "nan" through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number
