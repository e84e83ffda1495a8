"""Which processor a network runs on, and at what precision."""

import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from torch import Tensor, nn

from sketchdesk.errors import SketchDeskError


def available_devices() -> dict[str, str]:
    """Names to labels, fastest first."""
    working = (name for name in _gpus() if not fault_of(name))
    return {name: "Apple GPU" if name == "mps" else torch.cuda.get_device_name(name) for name in working} | {
        "cpu": "CPU"
    }


def device_faults() -> list[str]:
    """Why each GPU that is present cannot be used."""
    return [fault for name in _gpus() if (fault := fault_of(name))]


def choose_device(name: str = "auto") -> torch.device:
    """No GPU is touched but the one that is chosen, or those tried before it."""
    if name == "auto":
        return torch.device(next((gpu for gpu in _gpus() if not fault_of(gpu)), "cpu"))
    name = "cuda:0" if name == "cuda" else name
    if name != "cpu" and name not in _gpus():
        raise SketchDeskError(f"device {name} is not available; choose from auto, {', '.join([*_gpus(), 'cpu'])}")
    if name != "cpu" and (fault := fault_of(name)):
        raise SketchDeskError(fault)
    return torch.device(name)


def _gpus() -> Iterator[str]:
    yield from (f"cuda:{index}" for index in range(torch.cuda.device_count()))
    if torch.backends.mps.is_available():
        yield "mps"


@cache
def fault_of(gpu: str) -> str:
    """Empty if it works. An old driver fails at the start, but a card too old for this build only in a kernel."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(1, 1, 3, 3, device=gpu)
            torch.conv2d(ones, ones).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        fault = f"the GPU {gpu} cannot be used: {str(error).strip().splitlines()[0]}"
        logging.getLogger("sketchdesk").warning("sketchdesk: %s", fault)
        return fault
    return ""


def _layout(device: torch.device) -> torch.memory_format:
    """Channels last is faster, but on Apple GPUs batch norm's backward pass is wrong with it (PyTorch issue 175189)."""
    return torch.contiguous_format if device.type == "mps" else torch.channels_last


def laid_out(pictures: Tensor) -> Tensor:
    """A batch, in the memory layout that suits its device."""
    return pictures.contiguous(memory_format=_layout(pictures.device))


def placed[Network: nn.Module](network: Network, device: torch.device, precision: torch.dtype | None = None) -> Network:
    """On the device, in the memory layout that suits it."""
    return network.to(device, precision, memory_format=_layout(device))  # type: ignore[call-overload,no-any-return]


def share_processor(threads: Callable[[int], int]) -> None:
    """Limits torch on this thread alone. `threads` is given the usual number.

    torch's setting also becomes that of threads that start later, so a spare thread puts it back.
    """
    with ThreadPoolExecutor(1) as spare:
        usual = spare.submit(torch.get_num_threads).result()
        if torch.get_num_threads() != (wanted := max(threads(usual), 1)):
            torch.set_num_threads(wanted)
            spare.submit(torch.set_num_threads, usual)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Where it is emulated, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
