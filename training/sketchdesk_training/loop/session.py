"""What surrounds every run, whether the window or the command starts it."""

import errno
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sketchdesk.errors import SketchDeskError, if_out_of_memory
from sketchdesk_training.loop import ranks
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Job

LESS_MEMORY = "Close other programs and resume, or resume with a smaller batch (--batch) or on another device"


def conduct(job: Job, train: Callable[[Job], Path], advice: str = LESS_MEMORY) -> Path:
    """Runs `train` as one of torchrun's processes, if any, and turns a lack of memory or disk into advice."""
    try:
        with (
            if_out_of_memory(f"{job.folder}: training ran out of memory. {advice}"),
            ranks.joined(job.processor) as device,
        ):
            watcher = job.watcher if ranks.is_leader() else Watcher(cancel=job.watcher.cancel)
            return train(replace(job, device=str(device), watcher=watcher))
    except SketchDeskError as error:
        if isinstance(error.__cause__, OSError) and error.__cause__.errno in (errno.ENOSPC, errno.EDQUOT):
            raise SketchDeskError(
                f"{job.folder}: the disk is full. The last checkpoint is whole: free some space, and resume"
            ) from error
        raise
