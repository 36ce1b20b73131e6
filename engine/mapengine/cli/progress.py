"""Shows the progress of a long command on standard error."""

import sys
import time
from typing import Self

lazy from rich.console import Console
lazy from rich.progress import Progress

from .terminal import print_line

BAR_DELAY_SECONDS = 0.5
BAR_REFRESH_SECONDS = 0.1
LOG_INTERVAL_SECONDS = 5


class ProgressDisplay:
    """A progress callback that draws a bar on a terminal, and otherwise logs a line at intervals.

    It shows nothing for a short run. Leaving the `with` block removes the bar.
    """

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._bar: Progress | None = None
        self._schedule_update(BAR_DELAY_SECONDS if self._is_terminal else LOG_INTERVAL_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def __call__(self, stage: str, completed: int, total: int) -> None:
        if time.monotonic() < self._next_update_time:
            return
        if self._is_terminal:
            self._update_bar(stage, completed, total)
            self._schedule_update(BAR_REFRESH_SECONDS)
        else:
            print_line(f"{stage}: {completed / total:.0%}", stderr=True)
            self._schedule_update(LOG_INTERVAL_SECONDS)

    def _schedule_update(self, delay_seconds: float) -> None:
        self._next_update_time = time.monotonic() + delay_seconds

    def _update_bar(self, stage: str, completed: int, total: int) -> None:
        if self._bar is None:
            # `auto_refresh` would start a thread, and a process with threads cannot fork its workers.
            self._bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
            self._bar.start()
            self._bar.add_task(stage)
        self._bar.update(self._bar.task_ids[0], description=stage, completed=completed, total=total, refresh=True)
