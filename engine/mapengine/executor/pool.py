"""Sends jobs to worker processes, or to the caller's executor, and collects their results in order."""

import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ..compiler.loader import load_program
from ..compiler.program import Program
from ..diagnostics import DataError, MapengineError, MappingError, Problem
from ..functions.registry import restore_functions
from ..runtime.codes import Code
from . import worker_processes
from .context import RuntimeContext
from .jobs import Job, Payload, Result
from .options import ExecutionOptions
from .stats import ExecutionStats

# The limit on pending jobs for an executor of unknown size, and for each worker of our own.
_MAX_PENDING_JOBS = 256
_MAX_PENDING_JOBS_PER_WORKER = 3
_worker_state = threading.local()


class WorkerConfig:
    """All that a worker needs to run the jobs of one execution."""

    def __init__(self, execution_id: str, program: Program, options: ExecutionOptions) -> None:
        self.execution_id = execution_id
        self.program = program
        self.options = options

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_worker_config, (self.execution_id, self._serialized)

    @cached_property
    def _serialized(self) -> bytes:
        """The options and the mapping's texts, with the transforms that the caller registered, even in a script."""
        import cloudpickle

        pickled_functions = []
        for function in self.program.custom_functions:
            try:
                pickled_functions.append(cloudpickle.dumps(function))
            except (TypeError, pickle.PicklingError) as error:
                message = f"The transform `{function.name}` cannot be sent to a worker process: {error}."
                hint = "Define it at the top level of an importable module, or convert with jobs=1."
                raise MappingError([Problem(message, hint=hint, code=Code.UNPICKLABLE_TRANSFORM)]) from None
        return pickle.dumps((self.program.texts, pickled_functions, self.options))


def _load_worker_config(execution_id: str, serialized: bytes) -> WorkerConfig:
    """Return the configuration that `serialized` holds. A worker loads it once for all the jobs of an execution."""
    config: WorkerConfig | None = getattr(_worker_state, "config", None)
    if config is None or config.execution_id != execution_id:
        texts, pickled_functions, options = pickle.loads(serialized)
        restore_functions(map(pickle.loads, pickled_functions))
        config = WorkerConfig(execution_id, load_program(texts), options)
        _worker_state.config = config
    return config


class WorkerPool:
    def __init__(self, program: Program, options: ExecutionOptions) -> None:
        self._config = WorkerConfig(os.urandom(8).hex(), program, options.to_job_options())
        self._owns_executor = options.executor is None
        self._is_forked = self._owns_executor and worker_processes.can_fork()
        self._executor = options.executor or self._start_workers(options.jobs)
        self._max_pending = _MAX_PENDING_JOBS_PER_WORKER * options.jobs if self._owns_executor else _MAX_PENDING_JOBS

    def submit_all(
        self, job: Job[Payload, Result], payloads: Iterable[Payload], stats: ExecutionStats
    ) -> tuple[int, Iterator[Result]]:
        """Submit a job for each payload now. Return their count and the results, whose stats go into `stats`."""
        pending = deque(self._submit(job, payload) for payload in payloads)
        return len(pending), self._collect_results(job, (), pending, stats)

    def stream(self, job: Job[Payload, Result], payloads: Iterable[Payload], stats: ExecutionStats) -> Iterator[Result]:
        """Yield the result for each payload, and submit further jobs as results are taken."""
        return self._collect_results(job, payloads, deque(), stats)

    def close(self) -> None:
        if self._owns_executor:
            # A pool that is interrupted while it shuts down waits forever for workers that it never told to stop.
            with worker_processes.handle_interrupts(signal.SIG_IGN):
                self._executor.shutdown(cancel_futures=True)

    def _start_workers(self, worker_count: int) -> Executor:
        if not self._is_forked:
            return worker_processes.SubprocessExecutor(worker_count)
        config = self._config
        return worker_processes.start_forked_workers(worker_count, lambda: setattr(_worker_state, "config", config))

    def _submit(self, job: Job[Payload, Result], payload: Payload) -> Future[tuple[Result, ExecutionStats]]:
        with _report_worker_failure():
            if self._is_forked:
                return self._executor.submit(_run_forked_job, job, payload)
            return self._executor.submit(_run_job, self._config, job, payload)

    def _collect_results(
        self, job: Job[Payload, Result], payloads: Iterable[Payload], pending: deque[Future[Any]], stats: ExecutionStats
    ) -> Iterator[Result]:
        try:
            for payload in payloads:
                pending.append(self._submit(job, payload))
                if len(pending) > self._max_pending:
                    yield _collect_result(pending.popleft(), stats)
            while pending:
                yield _collect_result(pending.popleft(), stats)
        finally:
            for future in pending:
                future.cancel()


def _collect_result(future: Future[tuple[Result, ExecutionStats]], stats: ExecutionStats) -> Result:
    with _report_worker_failure():
        result, job_stats = future.result()
    stats.merge(job_stats)
    return result


@contextmanager
def _report_worker_failure() -> Iterator[None]:
    """Turn the failure of a worker into a DataError. Errors that a local job could also raise pass unchanged."""
    try:
        yield
    except (OSError, MemoryError, RecursionError, MapengineError):
        raise
    except BrokenExecutor as error:
        message = f"A worker process exited unexpectedly: {error}"
        hint = "The operating system kills a process when memory runs out. If that is the cause, use fewer --jobs."
        raise DataError([Problem(message, hint=hint, code=Code.WORKER_FAILED)]) from error
    except Exception as error:
        message = f"A job failed in a worker process ({type(error).__name__}: {error})."
        raise DataError([Problem(message, code=Code.WORKER_FAILED)]) from error


def _run_job(config: WorkerConfig, job: Job[Payload, Result], payload: Payload) -> tuple[Result, ExecutionStats]:
    """Run one job. A worker keeps its context, and the caches in it, between the jobs of one execution."""
    execution_id, context = getattr(_worker_state, "context", None) or ("", None)
    if context is None or execution_id != config.execution_id:
        context = RuntimeContext(config.program, config.options)
    # A job that fails leaves the context in an unknown state.
    _worker_state.context = None
    result = job(context, payload)
    stats = context.drain_stats()
    _worker_state.context = config.execution_id, context
    return result, stats


def _run_forked_job(job: Job[Payload, Result], payload: Payload) -> tuple[Result, ExecutionStats]:
    """Run one job with the inherited configuration. Ctrl-C ends the job, but never a message to or from the parent."""
    with worker_processes.handle_interrupts(signal.default_int_handler):
        return _run_job(_worker_state.config, job, payload)
