"""A run's whole state in one safetensors file. There are no pickles, so loading one runs no code."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from sketchdesk.errors import SketchDeskError
from sketchdesk.files import atomic_write
from sketchdesk_training.loop.position import Position

FORMAT_VERSION = 1

Parts = Mapping[str, nn.Module | torch.optim.Optimizer]


def save_checkpoint(path: Path, parts: Parts, position: Position) -> None:
    tensors: dict[str, Tensor] = {}
    for name, part in parts.items():
        state = part.state_dict()
        if not isinstance(part, nn.Module):
            state = {f"{index}/{key}": value for index, slots in state["state"].items() for key, value in slots.items()}
        tensors |= {f"{name}/{key}": value.detach().cpu().contiguous() for key, value in state.items()}
    metadata = {"format_version": str(FORMAT_VERSION), "position": json.dumps(asdict(position))}
    with atomic_write(path) as stream:
        stream.write(safetensors.torch.save(tensors, metadata))


def load_checkpoint(path: Path, parts: Parts) -> Position:
    try:
        with safe_open(path, "pt") as file:
            metadata, keys = file.metadata(), file.keys()
            if int(metadata["format_version"]) > FORMAT_VERSION:
                raise SketchDeskError(f"{path}: was made by a newer SketchDesk; upgrade to resume it")
            for name, part in parts.items():
                prefix = f"{name}/"
                _restore(
                    part, {key.removeprefix(prefix): file.get_tensor(key) for key in keys if key.startswith(prefix)}
                )
        return Position(**json.loads(metadata["position"]))
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise SketchDeskError(f"{path}: is damaged, or belongs to another kind of run") from error


def _restore(part: nn.Module | torch.optim.Optimizer, tensors: dict[str, Tensor]) -> None:
    if isinstance(part, nn.Module):
        part.load_state_dict(tensors)
        return
    state: dict[int, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        index, key = name.split("/")
        state.setdefault(int(index), {})[key] = tensor.clone()
    part.load_state_dict({"state": state, "param_groups": part.state_dict()["param_groups"]})
