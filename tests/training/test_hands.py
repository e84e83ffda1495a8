import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch

import sketchdesk
from helpers import drawn, ink_of, pencil_page
from sketchdesk.drawing.arrays import as_columns
from sketchdesk.drawing.hand import Hand, nib_weight
from sketchdesk.drawing.ink import Solid, Stroke
from sketchdesk.drawing.outline import centre_lines
from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.tracing.tracer import fit_strokes
from sketchdesk.errors import InUse
from sketchdesk.files import atomic_write
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.description import verdict_on
from sketchdesk.models.registry import find_model
from sketchdesk_training.cleanup.material import Folders, measured_hand
from sketchdesk_training.cleanup.pairing import matched_by_name
from sketchdesk_training.cleanup.registration import registration
from sketchdesk_training.cleanup.trainer import CleanupTrainer
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.synthesis.library import vectorise

pytestmark = pytest.mark.usefixtures("little_material")


def arcs(seed):
    """Nine that do not touch, on a page of 600."""
    rng, centres = np.random.default_rng(seed), 100 + 100j + 200 * (np.arange(3) + 1j * np.arange(3)[:, None]).ravel()
    turns = (rng.uniform(0, 7) + np.linspace(0, rng.uniform(3, 5), 300) for _ in centres)
    return [as_columns(at + rng.uniform(40, 80) * np.exp(1j * turn)) for at, turn in zip(centres, turns, strict=True)]


def inks(folder, width, nib=0, angle=0, is_pointed=False):
    Path(folder).mkdir()
    for seed in range(3):
        lines = Polylines.of(arcs(seed))
        widths = width * nib_weight(lines.tangents(), nib, angle)
        to_tip = np.minimum(lines.arc, lines.lengths[lines.owner] - lines.arc)
        widths *= (0.1 + to_tip / (8 * width)).clip(0, 1) if is_pointed else 1
        drawn(fit_strokes(lines, widths), (600, 600)).save(f"{folder}/{seed}.png")
    return Path(folder)


def measure(folder):
    return measured_hand(
        {path: vectorise(path, path.stem, folder / "cache") for path in folder.glob("*.png")}, Watcher()
    )


@pytest.mark.parametrize(
    ("width", "nib", "angle", "is_pointed"), [(2, 0, 0, 0), (7, 0, 0, 1), (5, 0.85, 40, 0), (4, 0.7, 120, 0)]
)
def test_a_hand_is_measured_as_it_was_drawn(width, nib, angle, is_pointed):
    hand = measure(inks("inks", width, nib, angle, is_pointed))
    assert 600 * hand.width == pytest.approx(width, rel=0.12) and hand.swell < 0.12
    assert hand.nib == pytest.approx(nib, abs=0.12) and hand.nib_angle == pytest.approx(angle, abs=6)
    assert hand.taper > 0.55 if is_pointed else hand.taper < 0.2


def test_models_ink_in_the_hand_of_their_drawings(command):
    rough, widths = pencil_page(arcs(9), (600, 600)), {}
    for name, style in {"fine": (2.5,), "nib": (6.5, 0.85, 40)}.items():
        status, _, remarks = command(
            "train", "cleanup", "--lines", inks(name, *style), "--steps", 1, "-o", f"{name}-run"
        )
        assert status == 0 and "mm wide on A4" in remarks
        result = sketchdesk.clean(rough, model=f"{name}-run")
        widths[name] = np.median(
            centre_lines([mark for mark in result.strokes if isinstance(mark, Stroke)]).points[:, 2]
        )
    assert widths == pytest.approx({"fine": 2.5, "nib": 6.5}, rel=0.15)
    Path("again").mkdir()
    result.save("again/0.png")
    assert measure(Path("again")).nib_angle == pytest.approx(40, abs=8)


def test_a_hand_without_blacks_outlines_large_ones_and_keeps_pupils():
    def square(side):
        corners = side * np.array([0, 1, 1 + 1j, 1j, 0])
        return Solid((as_columns(np.interp(np.arange(13) / 3, range(5), corners)),))

    solids = [square(8), square(80)]
    assert list(Hand(0.01, 0, 0, 0, 0, 0).blacks_of(solids, 3)) == solids
    pupil, outline = Hand(0.01, 0, 0, 0, 0, 7).blacks_of(solids, 3)
    assert pupil is solids[0] and ink_of(drawn([outline]))[10:70, 10:70].sum() == 0


@pytest.mark.parametrize("seed", range(4))
def test_an_ink_is_laid_over_its_rough_wherever_it_was_scanned(seed):
    rng, lines = np.random.default_rng(seed), arcs(seed)
    dark = (240 - pencil_page(lines, (600, 600)).astype(np.float32)) / 150
    true = Polylines.of(lines).positions
    zoom = rng.uniform(0.5, 2)
    redrawn = true + 3 * np.sin(true.imag / 70 + seed) + 3j * np.sin(true.real / 90)
    places = zoom * (redrawn * rng.uniform(0.8, 1) * np.exp(0.02j) + complex(*rng.uniform(0, 50, 2)))
    moved = registration(places, (round(640 * zoom), round(700 * zoom)), dark)(places)
    assert np.percentile(np.abs(moved[:, None] - true).min(1), 90) < 1.5
    assert registration(Polylines.of(arcs(seed + 10)).positions, (600, 600), dark) is None


@pytest.mark.parametrize(
    ("rough", "ink", "is_pair"),
    [
        ("01.jpg", "01_ink.png", True),
        ("page 2 - rough.tif", "Page02 lineart.png", True),
        ("sketch7.jpg", "clean7.png", True),
        ("pink.jpg", "p.png", False),
        ("1-1.jpg", "11_ink.png", False),
    ],
)
def test_names_pair_up(rough, ink, is_pair):
    assert bool(matched_by_name([Path(rough)], [Path(ink), Path("other_ink.png")])) == is_pair


@pytest.mark.parametrize("given", [(True, False), (False, True), (True, True)])
def test_one_folder_can_hold_both_kinds(lines, given):
    for path in list(lines.iterdir()):
        path.rename(f"roughs/{path.stem}_ink.png")
    folders = Folders.read(*([Path("roughs")] * each for each in given), [], Watcher())
    assert ({path.suffix for path in folders.inks}, {path.suffix for path in folders.roughs}) == ({".png"}, {".jpg"})


def test_a_model_that_got_worse_is_never_handed_over(command, lines, monkeypatch):
    def ruin(trainer, step):
        trainer.product.head.bias.data -= 30
        return {"loss": 1.0}

    monkeypatch.setattr(CleanupTrainer, "step", ruin)
    remarks = command("train", "cleanup", "--lines", lines, "--roughs", "roughs", "--steps", 2, "-o", "run")[2]
    kept, shipped = (safetensors.torch.load_file(find_model(name, "cleanup")) for name in ("run", "ink"))
    assert all(kept[name].equal(shipped[name]) for name in shipped) and "and no better" in remarks
    assert json.loads(Path("run/metrics.jsonl").read_text().splitlines()[-1])["f"] == 0
    assert read_card(Path("run/model.safetensors")).scores["f"] > 0.9


@pytest.mark.parametrize(("f", "at_step", "said"), [(0.9, 900, (True, False)), (0.801, 100, (False, True))])
def test_the_verdict_says_whether_it_is_better_and_whether_time_will_help(f, at_step, said):
    card = ModelCard("cleanup", {}, training={"steps": 1000}, scores={"f": f, "f_at_start": 0.8, "at_step": at_step})
    assert ("better than" in verdict_on(card), "will not help" in verdict_on(card)) == said


def test_a_file_that_a_reader_holds_is_replaced_once_it_is_let_go(monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda _: None)
    with atomic_write(Path("model")) as stream:
        stream.write(b"first")
    refusals += [PermissionError()] * 99
    with pytest.raises(InUse), atomic_write(Path("model")) as stream:
        stream.write(b"second")
    assert [path.read_bytes() for path in Path().iterdir()] == [b"first"]
