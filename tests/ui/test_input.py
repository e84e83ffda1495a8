"""Fingers, wheels and cursors, with events as Qt's platform plugins make them."""

import cmath

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QGuiApplication, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from artist import LEFT, NO_BUTTON, NO_KEYS, Type
from sketchdesk.ui.shell.bridge import FileRequests

Phase = Qt.ScrollPhase


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice()


def touch(artist, screen, *paths):
    """Each finger goes along its own places on the screen."""
    steps = [("press", 0), *(("move", index) for index in range(1, len(paths[0]))), ("release", -1)]
    for verb, index in steps:
        sequence = QTest.touchEvent(artist.canvas, screen, False)
        for finger, path in enumerate(paths):
            getattr(sequence, verb)(finger, QPoint(*path[index]), artist.canvas)
        sequence.commit()


def test_a_finger_never_draws(artist, screen):
    view = artist.canvas.view
    touch(artist, screen, [(200, 200), (300, 250), (400, 300)])
    for kind, buttons in ((Type.MouseButtonPress, LEFT), (Type.MouseButtonRelease, NO_BUTTON)):  # as Windows adds
        at = QPointF(300, 300)
        QApplication.sendEvent(artist.canvas, QMouseEvent(kind, at, at, LEFT, buttons, NO_KEYS, screen))
    assert not artist.marks and artist.canvas.view is view


def test_two_fingers_pan_zoom_and_rotate(artist, screen):
    before = artist.canvas.view
    touch(artist, screen, [(300, 300), (270, 335)], [(400, 300), (470, 325)])
    view = artist.canvas.view
    assert view.zoom == pytest.approx(2 * before.zoom, rel=0.01) and view.scale_rotation.imag == 0
    assert view.to_screen(before.to_page(350 + 300j)) == pytest.approx(370 + 330j)
    touch(artist, screen, [(300, 300)] * 3, [(400, 300), (398, 320), (280, 398)])
    assert cmath.phase(artist.canvas.view.scale_rotation) == pytest.approx(cmath.pi / 2, abs=0.01)
    assert not artist.marks


def test_the_hand_that_holds_the_pen_moves_nothing(artist, screen):
    view = artist.canvas.view
    artist.tablet(Type.TabletPress, (300, 300))
    touch(artist, screen, [(500, 400), (520, 420)], [(560, 400), (640, 420)])
    artist.tablet(Type.TabletRelease, (600, 300))
    assert artist.canvas.view is view and len(artist.marks) == 1


def test_a_wheel_zooms_and_a_touchpad_pans_on_each_system(artist, monkeypatch):
    def scroll(system, angles, pixels=(0, 0), phase=Phase.NoScrollPhase, keys=NO_KEYS):
        """The change of zoom, and how far the place under the cursor has gone."""
        monkeypatch.setattr(QGuiApplication, "platformName", lambda: system)
        before, at = artist.canvas.view, QPointF(400, 300)
        for angle in angles:
            event = QWheelEvent(at, at, QPoint(*pixels), QPoint(*angle), NO_BUTTON, keys, phase, False)
            QApplication.sendEvent(artist.canvas, event)
        view = artist.canvas.view
        return pytest.approx(
            (view.zoom / before.zoom, view.to_screen(before.to_page(400 + 300j)) - (400 + 300j)), abs=1e-6
        )

    assert scroll("cocoa", [(0, 120)], (0, 2)) == (1.2, 0)
    assert scroll("cocoa", [(30, -40)], (15, -20), Phase.ScrollUpdate) == (1, 15 - 20j)
    assert scroll("xcb", [(0, 120)], (0, 120)) == (1.2, 0)
    assert scroll("windows", [(0, 30)] * 4) == (1.2, 0)
    assert scroll("windows", [(0, 120)], keys=Qt.KeyboardModifier.ShiftModifier) == (1, 60)
    assert scroll("windows", [(0, 8), (0, 120), (14, 0)]) == (1, 7 + 64j)
    assert scroll("windows", [(0, -8)] * 15, keys=Qt.KeyboardModifier.ControlModifier) == (1 / 1.2, 0)
    artist.session.settings.scrolling = "zoom"
    assert scroll("windows", [(0, 8)] * 15) == (1.2, 0)


@pytest.mark.parametrize(("system", "per_pixel"), [("xcb", 1), ("windows", 2), ("cocoa", 2)])
def test_the_ring_is_centred_on_the_ink_at_twice_the_resolution(artist, monkeypatch, system, per_pixel):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: system)
    monkeypatch.setattr(artist.canvas, "devicePixelRatioF", lambda: 2.0)
    cursor = artist.canvas.tool.ring_cursor(40)
    assert (2 * per_pixel * cursor.hotSpot()).toTuple() == cursor.pixmap().size().toTuple()


def test_files_from_finder_open_together(launch, rough):
    artist, asked = launch(), []
    requests = FileRequests(artist.window, asked.append)
    QApplication.instance().installEventFilter(requests)
    for path in (paths := [rough, rough.with_name("other.png")]):
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(path)))
    QApplication.instance().removeEventFilter(requests)
    artist.watch(lambda: asked)
    assert asked == [paths]
