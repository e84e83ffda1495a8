"""Several processes, started by torchrun, training one model. A process that runs alone has a world size of 1."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

PATIENCE = timedelta(hours=12)  # one process may trace a large folder for far longer than another


def world_size() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def rank() -> int:
    return distributed.get_rank() if world_size() > 1 else 0


def is_leader() -> bool:
    """Only the leader writes the run's files."""
    return rank() == 0


@contextmanager
def joined(device: torch.device) -> Iterator[torch.device]:
    """Joins torchrun's other processes, if there are any, and yields this one's own device."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=PATIENCE)
    try:
        yield device
    finally:
        distributed.destroy_process_group()


def greatest(*values: float) -> list[float]:
    """Each value's maximum over all processes, so that all decide alike. It waits for every process."""
    if world_size() == 1:
        return list(values)
    pooled = torch.tensor(values, dtype=torch.float64)
    distributed.all_reduce(pooled, distributed.ReduceOp.MAX)
    return pooled.tolist()


def wait_for_all() -> None:
    greatest(0)


class _Loss(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, compute: Callable[[], Tensor]) -> Tensor:
        return compute()


def shared(network: nn.Module) -> nn.Module:
    """Call the result with a function that computes a loss. The network's gradients are then the mean over all.

    DistributedDataParallel allows one call for each backward pass, while a GAN's loss calls its network many times.
    """
    return DistributedDataParallel(_Loss(network), broadcast_buffers=False) if world_size() > 1 else _Loss(network)
