import pytest
from PIL import Image

from headless import Headless
from helpers import LINES, pencil_page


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
    Image.fromarray(pencil_page(LINES, darkness=[170, 170, 170, 170, 14])).save(tmp_path / "page.png")
    return tmp_path / "page.png"


@pytest.fixture
def cleaned(start, page):
    return start().open(page)
