"""Keeps calls that can block off the main thread, where Ctrl-C must arrive."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

# How long leaving by an exception waits for cancelled kernels, in seconds.
GRACE = 1.0


class Worker:
    """A thread that runs jobs in order.

    It is a daemon, unlike an executor's, so that a kernel which never ends
    cannot keep the interpreter from exiting.
    """

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._work, name="ptxio", daemon=True)
        self._thread.start()

    def _is_calling(self) -> bool:
        """A future's callbacks run on this thread, which cannot wait for itself."""
        return threading.current_thread() is self._thread

    def _work(self) -> None:
        try:
            while job := self._jobs.get():
                job()
                del job
        finally:
            self._ended.set()

    def post(self, job: Callable[[], object]) -> None:
        """Queue a job that raises nothing. A finalizer may call this."""
        self._jobs.put(job)

    def call(self, job: Callable[[], T]) -> T:
        """Run a job after those queued, and return or raise what it does."""
        if self._is_calling():
            return job()
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(job())
            except Exception as failure:
                future.set_exception(failure)

        self.post(run)
        return future.result()

    def end_with(self, job: Callable[[], object]) -> None:
        """Queue the last job. Any queued after it never run."""
        self.post(job)
        self._jobs.put(None)

    def join(self, timeout: float | None = None) -> None:
        if not self._is_calling():
            self._ended.wait(timeout)
