import pytest
from PIL import Image

from headless import Headless
from helpers import is_inked, page_to_correct


@pytest.fixture
def start():
    started = []

    def new_editor():
        started.append(Headless())
        return started[-1]

    yield new_editor
    for each in started:
        each.kill()


@pytest.fixture
def blank(start):
    return start().blank()


@pytest.fixture
def page(tmp_path):
    Image.fromarray(page_to_correct()).save(tmp_path / "page.png")
    return tmp_path / "page.png"


@pytest.fixture
def cleaned(start, page):
    editor = start().open(page)
    assert not is_inked(editor.marks, 200, 310), "the faint line must be left for Keep to find"
    return editor
