import pytest
import torch

import sketchdesk
from helpers import face
from sketchdesk.errors import SketchDeskError
from sketchdesk.models import device
from sketchdesk.models.ink_net import InkNet
from sketchdesk_training.cleanup.presets import PRESETS

OLD_DRIVER = "The NVIDIA driver on your system is too old (found version 11040).\nPlease update it."
OLD_CARD = "CUDA error: no kernel image is available for execution on the device\nCUDA kernel errors might be…"


@pytest.fixture
def gpus(monkeypatch):
    """Installs cards, each with the message that it fails with, or None."""

    def install(*faults):
        ones = torch.ones

        def on_card(*shape, device=None, **options):
            if str(device).startswith("cuda") and (fault := faults[torch.device(device).index]):
                raise RuntimeError(fault)
            return ones(*shape, **options)

        monkeypatch.setattr(torch, "ones", on_card)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(faults))
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda name: "Card")

    device.fault_of.cache_clear()
    yield install
    device.fault_of.cache_clear()


@pytest.mark.parametrize("fault", [OLD_DRIVER, OLD_CARD])
def test_a_gpu_that_cannot_work_is_passed_over_with_its_reason(gpus, fault, caplog):
    gpus(fault)
    assert sketchdesk.clean(face()).strokes
    assert caplog.text.count(fault.splitlines()[0]) == 1
    assert list(device.available_devices()) == ["cpu"]
    with pytest.raises(SketchDeskError, match="cuda:0 cannot be used"):
        sketchdesk.clean(face(), device="cuda")


def test_the_first_gpu_that_works_is_chosen(gpus):
    gpus(OLD_CARD, None)
    assert device.choose_device() == torch.device("cuda:1") and len(device.device_faults()) == 1


def test_choosing_the_cpu_never_touches_cuda(monkeypatch):
    for name in ("device_count", "get_device_name", "_lazy_init"):
        monkeypatch.setattr(torch.cuda, name, lambda *_: pytest.fail("CUDA was asked"))
    assert sketchdesk.clean(face(), device="cpu").strokes


def test_batch_norm_never_sees_channels_last_where_it_would_be_wrong(monkeypatch):
    assert device._layout(torch.device("mps")) == torch.contiguous_format
    monkeypatch.setattr(device, "_layout", lambda _: torch.contiguous_format)
    network, seen = device.placed(InkNet(PRESETS["full"].network["channels"]), torch.device("cpu")), []
    for layer in network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].is_contiguous()))
    network(device.laid_out(torch.rand(2, 64, 64, 4).permute(0, 3, 1, 2)))
    assert seen and all(seen)
