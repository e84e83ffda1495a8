"""Progress bars for long commands."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from sketchdesk_training.loop.events import Event, Notice, Progress, Watcher


@contextmanager
def watching() -> Iterator[Watcher]:
    """Shows a bar for each stage, and turns Ctrl+C into an orderly stop."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
    bars = {}

    def report(event: Event) -> None:
        if isinstance(event, Notice):
            tqdm.write(event.message, sys.stderr)
            return
        if not isinstance(event, Progress):
            return
        if event.stage not in bars:
            pause = 0.2 if sys.stderr.isatty() else 30
            bars[event.stage] = tqdm(
                total=1,
                initial=event.done,
                desc=event.stage,
                bar_format=layout,
                mininterval=pause,
                smoothing=0,
                miniters=0,
            )
        bar = bars[event.stage]
        bar.set_postfix(event.metrics, refresh=False)
        bar.update(event.done - bar.n)
        if event.done == 1:
            bar.close()

    watcher = Watcher(report)
    handlers = {kind: signal.signal(kind, lambda *_: watcher.cancel.set()) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield watcher
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for bar in bars.values():
            bar.close()
