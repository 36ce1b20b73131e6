"""Runs jobs in order: in the calling process, or on a worker pool if there is enough work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from ..compiler.program import Program
from .options import ExecutionOptions

if TYPE_CHECKING:
    from .context import RuntimeContext
    from .pool import WorkerPool

Payload = TypeVar("Payload")
Result = TypeVar("Result")
Job = Callable[["RuntimeContext", Payload], Result]


def split_into_batches(items: Sequence[Payload], batch_size: int) -> list[Sequence[Payload]]:
    return [items[start : start + batch_size] for start in range(0, len(items), batch_size)]


class JobRunner:
    """A job receives the caller's context if it runs locally. A worker has its own, whose stats are merged back."""

    def __init__(self, program: Program, options: ExecutionOptions) -> None:
        self._program = program
        self._options = options
        self._pool: WorkerPool | None = None

    def submit_jobs(
        self, context: "RuntimeContext", job: Job[Payload, Result], payloads: Iterable[Payload]
    ) -> tuple[int, Iterator[Result]]:
        """Submit each of the small `payloads` as soon as it is produced. Return their count and the results."""
        payloads = iter(payloads)
        first_payloads = list(islice(payloads, self._options.config.max_local_jobs + 1))
        if self.uses_workers(len(first_payloads)):
            return self._get_pool().submit_all(job, chain(first_payloads, payloads), context.stats)
        all_payloads = [*first_payloads, *payloads]
        return len(all_payloads), (job(context, payload) for payload in all_payloads)

    def run_jobs(
        self,
        context: "RuntimeContext",
        job: Job[Payload, Result],
        payloads: Iterable[Payload],
        job_count: float,
        pack_payload: Callable[[Payload], Payload] | None = None,
    ) -> Iterator[Result]:
        """Yield the results, with only a few large `payloads` pending at a time.

        `job_count` is the amount of work, in jobs of the configured size. `pack_payload` is applied to each payload
        that is sent to a worker.
        """
        if not self.uses_workers(job_count):
            return (job(context, payload) for payload in payloads)
        return self._get_pool().stream(job, map(pack_payload, payloads) if pack_payload else payloads, context.stats)

    def uses_workers(self, job_count: float) -> bool:
        options = self._options
        if options.memory_files:
            # Those records exist only in this process.
            return False
        return options.executor is not None or (options.jobs > 1 and job_count > options.config.max_local_jobs)

    def close(self) -> None:
        """Stop the workers. Any later job runs in the calling process."""
        self._options = self._options.to_job_options()
        if self._pool is not None:
            self._pool.close()

    def _get_pool(self) -> "WorkerPool":
        if self._pool is None:
            from .pool import WorkerPool

            self._pool = WorkerPool(self._program, self._options)
        return self._pool
