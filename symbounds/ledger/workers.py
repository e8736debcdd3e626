"""Searches in other processes.

multiprocessing does not fit a library call: forking is unsafe beside threads, spawning runs the caller's
script again, and neither lets one stuck task be killed while the rest go on.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import LifoQueue, SimpleQueue
from typing import IO, Any

MAX_DEFAULT_JOBS = 8  # each worker holds its own copy of the search's libraries
START_SECONDS = 60  # for a worker to start and read its task
_PR_SET_PDEATHSIG = 1


class SearchFailed(Exception):
    """The task crashed, or was killed."""


class Overran(SearchFailed):
    """The task was killed at its limit."""


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_JOBS)


class Workers:
    """Runs picklable tasks, `jobs` at a time. If one job is asked for, they run in this process."""

    def __init__(self, jobs: int | None) -> None:
        self.jobs = jobs or _default_jobs()
        self._threads = ThreadPoolExecutor(self.jobs) if jobs != 1 else None
        self._all = [_Worker() for _ in range(self.jobs)]
        self._idle: LifoQueue[_Worker] = LifoQueue()  # a worker that is already started goes first
        for worker in self._all:
            self._idle.put(worker)

    def submit(self, task: Callable[[], Any], limit: float) -> Future[Any]:
        """The future holds the task's result or a SearchFailed. `limit` counts from the task's own start."""
        if self._threads is not None:
            return self._threads.submit(self._run, pickle.dumps(task), limit)
        future: Future[Any] = Future()
        future.set_result(_attempt(task))
        return future

    def _run(self, request: bytes, limit: float) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(request, limit)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.retire()
        if self._threads is not None:
            self._threads.shutdown(cancel_futures=True)
        for worker in self._all:
            worker.reap()


class _Worker:
    """One child process, started on first use and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False
        self._lock = threading.Lock()

    def run(self, request: bytes, limit: float) -> Any:
        with self._lock:
            if self._retired:
                return SearchFailed("the audit was stopped")
            process = self._process = self._process or _start()
        assert process.stdin is not None and process.stdout is not None
        overran = threading.Event()

        def stop() -> None:
            overran.set()
            process.kill()

        try:
            with _watchdog(START_SECONDS, process.kill):
                _send(process.stdin, request)
                _receive(process.stdout)
            with _watchdog(limit, stop):
                answer = _receive(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.reap()
            return Overran() if overran.is_set() else SearchFailed("its process died or ran out of memory")
        if overran.is_set():  # just as it answered
            self.reap()
        return pickle.loads(answer)

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            if self._process is not None:
                self._process.kill()

    def reap(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:  # leaving closes the pipes and waits
                process.kill()


@contextmanager
def _watchdog(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    timer = threading.Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    return bytes(pickle.load(pipe))


def _start() -> subprocess.Popen[bytes]:
    # -P keeps the working directory, which may hold a stranger's files, off the import path.
    path = os.pathsep.join(filter(None, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C goes to the parent alone
    )


def _attempt(task: Callable[[], Any]) -> Any:
    try:
        return task()
    except Exception as error:  # a fault in one search must not stop the other claims
        return SearchFailed(f"{type(error).__name__}: {error}")


def serve() -> None:
    """The child's side: answer tasks for as long as the parent lives."""
    if sys.platform == "linux":  # this reaches a task even in a long call that holds the interpreter's lock
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    while True:
        task = pickle.loads(requests.get())
        _send(answers, b"started")
        _send(answers, pickle.dumps(_attempt(task)))


def _listen(requests: SimpleQueue[bytes]) -> None:
    """However the parent ends, its end of the pipe closes. That ends this process, even in mid-task."""
    try:
        while True:
            requests.put(_receive(sys.stdin.buffer))
    finally:
        os._exit(0)
