"""The sizes by which an execution divides its work. No document depends on them."""

from dataclasses import dataclass

from ..runtime.limits import MEGABYTE


@dataclass(frozen=True)
class ExecutionConfig:
    """Every worker receives the configuration of the process that started the execution."""

    rows_per_job: int = 250
    files_per_job: int = 200
    bytes_per_job: int = MEGABYTE
    # Up to this many jobs run in the calling process, since starting workers would take longer.
    max_local_jobs: int = 3
    # Files that are smaller on average do not repay a partition each.
    min_partition_file_bytes: int = MEGABYTE // 16
    # Every partition receives the records of the other sources, so their files may total no more than this.
    max_shared_bytes: int = 4 * MEGABYTE
    # A partition up to this size holds its records whole, so that it reads nothing twice.
    max_retained_bytes: int = 8 * MEGABYTE
    # Skipping the unread members of a JSON value costs another pass over its bytes, which pays only above these sizes.
    min_projected_file_bytes: int = 1 << 16
    min_projected_value_bytes: int = 1 << 10


DEFAULT_CONFIG = ExecutionConfig()
