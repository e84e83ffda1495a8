import re

import numpy as np
import pytest
import shapely

import sketchdesk
from helpers import face, stroke
from sketchdesk.drawing.document import Document, Layer
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.formats.export import ExportOptions, export
from sketchdesk.formats.stroke_files import read_sketches

ARC = [(20 + x, 60 + 30 * np.sin(x / 50)) for x in range(0, 260, 10)]
MARKS = (
    stroke(ARC, 5, pressure=np.linspace(0.3, 1, len(ARC))),
    stroke([(20, 150), (280, 150)]),
    stroke([(280, 200), (150, 240), (20, 200)], 5, "#c02040", [1, 0.6, 0.3]),
)


def lines_in(path):
    (sketch,) = read_sketches(path)
    return [points[:, :2] for points in sketch.lines.split()]


def apart(first, second):
    return shapely.hausdorff_distance(*(shapely.LineString([line[0], *line]) for line in (first, second)))


def exported(marks, path, **options):
    export(Document((300, 300), None, (Layer("Pen", marks),)), path, ExportOptions(**options))
    return path


@pytest.mark.parametrize("centre_lines", [False, True])
def test_our_svg_gives_back_the_strokes_in_their_order_and_direction(centre_lines, tmp_path):
    spot = Solid((np.array([[5, 5], [9, 5], [9, 9], [5, 5]], float),))
    marks = (*MARKS, stroke([(9, 9)]), spot, *sketchdesk.clean(face()).strokes)
    read = lines_in(exported(marks, tmp_path / "a.svg", centre_lines=centre_lines))
    written = lines_in(exported(marks, tmp_path / "a.ora"))
    assert len(read) == sum(isinstance(mark, Stroke) for mark in marks)
    for ours, theirs in zip(read, written, strict=True):
        assert apart(ours, theirs) < 1 and np.allclose(ours[[0, -1]], theirs[[0, -1]], atol=0.01)


def test_outlines_that_lost_their_centre_lines_are_not_doubled(tmp_path):
    path = exported(MARKS, tmp_path / "a.svg")
    written = lines_in(exported(MARKS, tmp_path / "a.ora"))
    path.write_text(re.sub(r' data-[\w-]+="[^"]*"', "", path.read_text()))
    read = sorted(lines_in(path), key=lambda line: line[:, 1].mean())
    for ours, theirs in zip(read, written, strict=True):
        assert apart(ours, theirs) < 4
        assert shapely.LineString(ours).length == pytest.approx(shapely.LineString(theirs).length, rel=0.05)


def test_an_outline_that_was_reshaped_elsewhere_is_read_as_it_now_is(tmp_path):
    path = exported(MARKS[:1], tmp_path / "a.svg")
    path.write_text(re.sub(r' d="[^"]*"', ' d="M20 278h260v4h-260z"', path.read_text()))
    (line,) = lines_in(path)
    assert apart(line, [(20, 280), (280, 280)]) < 4


def drawing(tmp_path, body):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99" stroke="black" fill="none">{body}</svg>'
    (tmp_path / "a.svg").write_text(svg)
    return [line.round(3).tolist() for line in lines_in(tmp_path / "a.svg")]


@pytest.mark.parametrize(
    "unseen",
    [
        *(f'<{tag} id="a"><path d="M9 9h50"/></{tag}>' for tag in ("symbol", "marker", "mask", "clipPath", "pattern")),
        *(
            f'<g {look}><g opacity="1"><path d="M9 9h50"/></g></g>'
            for look in (
                *('opacity="0"', 'style="opacity: 0.0"', 'class="off"', 'display="none"', 'visibility="collapse"'),
                *('stroke-opacity="0"', 'stroke-width="0"', 'stroke="transparent"'),
            )
        ),
        '<path d="M9 9h50v50z" stroke="none" fill="red"/>',
    ],
)
def test_what_is_not_a_line_on_the_page_is_not_a_stroke(unseen, tmp_path):
    body = f'<style>.off {{ opacity: 0 }}</style>{unseen}<path d="M1 2h3" opacity="0.5"/>'
    assert drawing(tmp_path, body) == [[[1, 2], [4, 2]]]


def test_a_symbol_is_drawn_where_it_is_used(tmp_path):
    symbols = '<symbol id="a"><path d="M0 0h5"/></symbol><symbol id="b" viewBox="0 0 5 5"><path d="M0 0h5"/></symbol>'
    uses = '<use href="#a" x="10" y="20"/><use href="#b" x="30" y="40" width="20" height="20"/>'
    assert drawing(tmp_path, symbols + uses) == [[[10, 20], [15, 20]], [[30, 40], [50, 40]]]
