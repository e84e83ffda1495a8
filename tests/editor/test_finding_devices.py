import pytest
import torch

from sketchdesk.models import device


@pytest.fixture(autouse=True)
def collector_left_alone(monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)


def test_a_gpu_that_cannot_be_used_is_reported_once(blank, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(device, "fault_of", lambda gpu: f"the GPU {gpu} cannot be used: its driver is too old")
    blank.cleaning.warm_up()
    assert "driver is too old" in blank.finish().warning
    blank.session.notices.answer()
    blank.cleaning.find_devices()
    assert not blank.finish().warning


def test_no_gpu_is_looked_for_while_the_cpu_is_chosen(blank, monkeypatch):
    asked, listed = [], []
    monkeypatch.setattr(torch.cuda, "device_count", lambda: asked.append(True) or 0)
    blank.cleaning.devices_found.connect(listed.append)
    blank.session.settings.device = "cpu"
    blank.cleaning.warm_up()
    assert not blank.finish().warning and not asked and not listed
    blank.session.settings.device = "auto"
    blank.cleaning.find_devices()
    blank.finish()
    assert asked and "cpu" in listed[0]
