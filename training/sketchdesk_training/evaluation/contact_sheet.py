"""A picture of translations: a row for each direction, with each source in grey beside its result."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.translation.normal import Frame
from sketchdesk_training.evaluation.translation import Direction

CELL, LABEL, EXAMPLES = 120, 16, 6
FINE = 3  # drawn this much larger and then shrunk, since Pillow's lines have hard edges


def contact_sheet(directions: Sequence[Direction]) -> Image.Image:
    """The first held-out drawings, not chosen ones. Kept lines are black, and added ones blue."""
    sheet = Image.new("RGB", (2 * EXAMPLES * CELL * FINE, len(directions) * (CELL + LABEL) * FINE), "white")
    draw = ImageDraw.Draw(sheet)
    for row, direction in enumerate(directions):
        top = row * (CELL + LABEL)
        draw.text(
            (4 * FINE, (top + 2) * FINE),
            f"{direction.source} to {direction.target}, {direction.stage}",
            "black",
            font_size=12 * FINE,
        )
        for column, (source, result) in enumerate(direction.examples[:EXAMPLES]):
            frame = Frame.around(Polylines.of([source.points, result.lines.points]))
            for cell, lines, colour in (
                (0, source, "#999999"),
                (1, source.cut(result.kept), "black"),
                (1, result.added, "#2f6fed"),
            ):
                middle = (2 * column + cell + 0.5) * CELL * FINE, (top + LABEL + CELL / 2) * FINE
                draw_lines(sheet, frame.enter(lines), middle, 0.86 * CELL * FINE, colour, FINE + 1)
    return sheet.reduce(FINE)


def draw_lines(
    picture: Image.Image, lines: Polylines, middle: tuple[float, float], size: float, colour: str, width: int
) -> None:
    """`lines` are normalised."""
    draw = ImageDraw.Draw(picture)
    for points in lines.split():
        draw.line((points[[0, *range(len(points))]] * size + middle).ravel().tolist(), colour, width, "curve")
