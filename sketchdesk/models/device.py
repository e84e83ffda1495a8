"""Which processor a network runs on, and at what precision."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import torch

from sketchdesk.errors import SketchDeskError


def available_devices() -> dict[str, str]:
    """Names to labels, fastest first."""
    devices = {f"cuda:{index}": torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())}
    if torch.backends.mps.is_available():
        devices["mps"] = "Apple GPU"
    return devices | {"cpu": "CPU"}


def choose_device(name: str = "auto") -> torch.device:
    devices = available_devices()
    chosen = {"auto": next(iter(devices)), "cuda": "cuda:0"}.get(name, name)
    if chosen not in devices:
        raise SketchDeskError(f"device {name} is not available; choose from auto, {', '.join(devices)}")
    return torch.device(chosen)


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
