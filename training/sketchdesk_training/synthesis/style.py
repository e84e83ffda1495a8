"""How one imaginary artist draws one page. Lengths are in working pixels."""

from dataclasses import dataclass

from numpy.random import Generator

from sketchdesk_training.synthesis.randomness import log_uniform

# Shares of the pages that are drawn very large for their pencil, and almost too small for it.
CLOSE_UP, MINIATURE = 0.14, 0.2


@dataclass(frozen=True)
class Style:
    spacing: float  # between lines, where the drawing is dense
    alpha: float  # control points move by alpha * log(length)
    pieces: float  # the mean of Mc, the pieces that a line is drawn in
    passes: float  # the mean of Ms, the times that it is drawn
    piece_length: float  # a line is split further where its pieces would be longer
    overshoot: float
    tremor: float
    radius: float  # of the pencil's point
    pressure: float  # graphite laid by one pass; above 2 it saturates, as ink does
    unevenness: float  # deviation of log pressure, between lines and along them
    grain: float
    hardness: float  # 0 for a soft edge, 1 for a pen's
    clutter: float  # 0 to 1: how likely hatching, construction lines, ghosts and smudges are
    breadth: float = 0.12  # deviation of log radius between passes: a soft brush, or a pencil turned on its side
    feather: float = 0  # radians by which each short piece slants across its line
    care: float = 0.2  # the most that passes stray, as a share of the room to the next line
    repeats: float = 1  # the pressure of later passes, over the first one's
    as_published: bool = False  # only what the paper describes

    @property
    def nearest_twin(self) -> float:
        """An inker would draw closer long lines as one, since this hand does not keep them apart."""
        return max(4, 1.6 + 1.7 * self.radius + 4 * self.alpha + 8 * self.feather)


def random_style(rng: Generator) -> Style:
    manner = rng.choice(["tidy", "sketchy", "feathered", "wild", "loose"], p=[0.28, 0.32, 0.15, 0.15, 0.1])
    is_pen = rng.random() < (0.4 if manner == "feathered" else 0.17)
    is_brush = not is_pen and manner != "loose" and rng.random() < 0.15  # soft, and from very pale to black
    # A page is scaled until its lines have one radius, so a line of few passes is seen with a broader point.
    is_broad = rng.random() < {"tidy": 0.8, "sketchy": 0.6}.get(manner, 0.3)
    radius = log_uniform(rng, 1, 2.2) if is_broad else log_uniform(rng, 0.42, 1.15)
    alpha, passes = {
        "tidy": (rng.uniform(0, 0.2), rng.uniform(0, 1.5)),
        "sketchy": (rng.uniform(0.2, 1.1), rng.uniform(1.3, 3.5)),
        "feathered": (rng.uniform(0.2, 1.3), rng.uniform(1.5, 5)),
        "wild": (rng.uniform(0.6, 1.9), rng.uniform(2.5, 9)),
        "loose": (log_uniform(rng, 1.5, 4.5), rng.uniform(2.5, 7)),
    }[manner]
    tightest = max(5, 4.2 * radius, (15 if manner == "loose" else 8) * alpha)
    spacing = log_uniform(rng, tightest, max(1.8 * tightest, 20))
    if (size := rng.random()) < CLOSE_UP:
        spacing = max(spacing, log_uniform(rng, 18, 45))
    elif size > 1 - MINIATURE and alpha < 0.7:
        spacing = max(rng.uniform(2.8, 4.2) * radius, 4.5)
    pressure = log_uniform(rng, 1.3, 6) if is_pen else log_uniform(rng, 0.4, 2.6) / max(passes, 1) ** 0.5
    return Style(
        spacing=spacing,
        alpha=alpha,
        pieces=rng.uniform(0.5, 3),
        passes=passes,
        piece_length=log_uniform(rng, *{"feathered": (14, 50), "loose": (120, 400)}.get(manner, (25, 260))),
        overshoot=rng.uniform(0, 3 + 12 * alpha),
        tremor=rng.uniform(0, 0.4),
        radius=0.8 * radius if is_pen else radius,
        pressure=pressure,
        unevenness=rng.uniform(0.55, 0.95) if is_brush else rng.uniform(0.05, 0.45 if manner == "loose" else 0.65),
        grain=0 if is_pen or is_brush or rng.random() < 0.15 else rng.triangular(0.03, 0.2, 0.95),
        hardness=rng.random() if is_pen or (radius > 1.3 and rng.random() < 0.5) else 0,
        clutter=rng.uniform(0, 0.55) if is_pen or is_brush or manner in ("tidy", "loose") else rng.uniform(0.1, 0.9),
        breadth=0.12 if is_pen or rng.random() < 0.55 else rng.uniform(0.2, 0.6),
        feather=rng.uniform(0.08, 0.3) if manner == "feathered" else rng.uniform(0, 0.05),
        care=rng.uniform(0.12, 0.3),
        repeats=rng.uniform(0.7, 1) if is_pen or manner == "loose" else rng.uniform(0.25, 1),
    )


def published_style(rng: Generator) -> Style:
    """Section 2.1 of the paper. Its alpha of 30, 40 or 50 is read as hundredths of a pixel."""
    alpha = float(rng.choice([0.3, 0.4, 0.5]))
    return Style(log_uniform(rng, 8, 20), alpha, 3, 3, 1e4, 0, 0, 0.6, 1, 0, 0, 0, 0.5, as_published=True)
