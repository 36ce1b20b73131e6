"""Starts worker processes.

The `spawn` and `forkserver` start methods of `multiprocessing` import from the working directory and run the calling
script again, so neither is used. A worker is forked where that is safe, and is otherwise a new interpreter that
imports only what its jobs need.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

_THREAD_DIRECTORY = "/proc/self/task"
_GC_THRESHOLD = 200_000
# With -P the working directory is not on `sys.path`, until the parent's own `sys.path` replaces it.
_WORKER_COMMAND = [
    "-P",
    "-c",
    f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from {__name__} import serve_jobs; serve_jobs()",
]


def can_fork() -> bool:
    """Return True on Linux if this process has one thread, so that a child cannot inherit a held lock."""
    return os.path.isdir(_THREAD_DIRECTORY) and len(os.listdir(_THREAD_DIRECTORY)) == 1


def start_forked_workers(worker_count: int, initialize: Callable[[], None]) -> Executor:
    """Return an executor of forked processes, each of which has called `initialize`."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    def initialize_worker() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        threading.Thread(target=exit_with_parent, daemon=True).start()
        _relax_garbage_collection()
        initialize()

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    executor = ProcessPoolExecutor(worker_count, multiprocessing.get_context("fork"), initialize_worker)
    # The first job forks every worker. They inherit the blocked signal, so Ctrl-C cannot interrupt their start.
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        executor.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
    return executor


@contextmanager
def handle_interrupts(handler: Any) -> Iterator[None]:
    """Install `handler` for Ctrl-C inside the block. Only the main thread can, so elsewhere this does nothing."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    previous_handler = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


class SubprocessExecutor(Executor):
    """Runs jobs in new interpreters. One thread sends the jobs of each interpreter, and receives their results."""

    def __init__(self, worker_count: int) -> None:
        self._threads = ThreadPoolExecutor(worker_count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._is_shut_down = False

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return self._threads.submit(self._run_job, (function, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kill the workers, which ends any job that is still running."""
        with self._lock:
            self._is_shut_down = True
        for process in self._processes.values():
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            with suppress(OSError), process:
                process.wait()

    def _run_job(self, job: Any) -> Any:
        request = pickle.dumps(job)
        process = self._get_process()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            process.kill()
            raise BrokenExecutor(f"exit status {process.wait()}") from None
        if error:
            raise error
        return result

    def _get_process(self) -> subprocess.Popen[bytes]:
        """Return the worker of the calling thread, which is started on first use."""
        thread_id = threading.get_ident()
        with self._lock:
            if self._is_shut_down:
                raise BrokenExecutor("the executor is shut down")
            if thread_id not in self._processes:
                self._processes[thread_id] = _start_interpreter()
        return self._processes[thread_id]


def _start_interpreter() -> subprocess.Popen[bytes]:
    """Start a worker in a process group of its own, so that Ctrl-C reaches only its parent."""
    process = subprocess.Popen(
        [sys.executable, *_WORKER_COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    assert process.stdin
    pickle.dump(sys.path, process.stdin)
    return process


def serve_jobs() -> None:
    """Run the jobs that arrive on standard input, until the parent closes it or exits."""
    responses = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # What a transform prints must not be taken for a response.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _relax_garbage_collection()
    with suppress(BrokenPipeError), responses:
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            try:
                function, arguments, keywords = pickle.load(sys.stdin.buffer)
                response = pickle.dumps((function(*arguments, **keywords), None))
            except Exception as error:
                response = pickle.dumps((None, error))
            responses.write(response)
            responses.flush()


def _relax_garbage_collection() -> None:
    """Records hold no reference cycles, so a worker rarely needs to search for any."""
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    gc.enable()
