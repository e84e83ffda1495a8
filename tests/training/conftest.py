from dataclasses import replace

import pytest

from sketchdesk_training.doodles.presets import PRESETS


@pytest.fixture(autouse=True)
def few_drawn(monkeypatch):
    monkeypatch.setitem(PRESETS, "compact", replace(PRESETS["compact"], drawn=12))
