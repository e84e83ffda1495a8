"""What surrounds every run, whether the window or the command starts it."""

import errno
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk_training.loop import ranks
from sketchdesk_training.loop.events import Watcher
from sketchdesk_training.loop.job import Job

# Only CUDA has an exception class for this.
OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory")


def conduct(job: Job, train: Callable[[Job], Path]) -> Path:
    """Runs `train` as one of torchrun's team if there is one, and turns a lack of memory or disk into advice."""
    try:
        with ranks.joined(job.processor) as device:
            watcher = job.watcher if ranks.is_leader() else Watcher(cancel=job.watcher.cancel)
            return train(replace(job, device=str(device), watcher=watcher))
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not any(phrase in str(error) for phrase in OUT_OF_MEMORY):
            raise
        raise SketchDeskError(
            f"{job.folder}: training ran out of memory. Close other programs and resume,"
            " or resume with a smaller batch (--batch) or on another device"
        ) from error
    except SketchDeskError as error:
        if isinstance(error.__cause__, OSError) and error.__cause__.errno in (errno.ENOSPC, errno.EDQUOT):
            raise SketchDeskError(
                f"{job.folder}: the disk is full. The last checkpoint is whole: free some space, and resume"
            ) from error
        raise
