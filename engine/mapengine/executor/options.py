"""The input and the settings of one execution."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..common.config import DEFAULT_CONFIG, ExecutionConfig
from ..readers.directories import InMemoryFile

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Called with the name of a stage, its number of finished steps, and its total number of steps.
ProgressCallback = Callable[[str, int, int], None]


def _ignore_progress(stage: str, finished_count: int, total_count: int) -> None:
    pass


@dataclass(frozen=True)
class ExecutionOptions:
    paths: list[str]
    params: dict[str, Any]
    # The records that were passed in memory, under their virtual paths.
    memory_files: dict[str, InMemoryFile] = field(default_factory=dict)
    is_sample: bool = False
    # For each source whose files are not UTF-8, their encoding.
    encodings: dict[str, str] = field(default_factory=dict)
    config: ExecutionConfig = DEFAULT_CONFIG
    jobs: int = 1
    executor: "Executor | None" = None
    keep_going: bool = False
    # Profile every field of every record, and not only the paths that the mapping depends on.
    profiles_all_fields: bool = False
    # Keep every table and joined record, so that rules can be replayed. `execute` sets it as its sink requires.
    retains_rows: bool = False
    progress: ProgressCallback = _ignore_progress

    def to_job_options(self) -> "ExecutionOptions":
        """Return the options of a job. They can be pickled, start no further workers and report no progress."""
        return replace(self, paths=[], jobs=1, executor=None, progress=_ignore_progress)
