"""Serves modules that another library loaded."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import functools
from collections.abc import Iterable
from typing import SupportsInt, TextIO

from . import _c
from ._c import lib
from ._closing import Closing
from ._errors import Error
from ._server import Output, Server, StrPath, new_handle
from ._worker import GRACE, Worker


@functools.cache
def _cuda() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


class Attachment(Closing):
    """A thread that serves modules until `close`. `attach` makes one."""

    def __init__(self, stdout: TextIO | None, stderr: TextIO | None) -> None:
        self._server = Server(new_handle("ptxio_server_new"), Output(stdout, stderr))
        self._worker = Worker()
        self._contexts: set[int | None] = set()
        self._closed = False
        # This keeps it alive too. The thread polls the context's memory, and an
        # exit handler that destroys the context is older, so it runs later.
        atexit.register(self.close)

    def _handle(self) -> int:
        if self._closed:
            raise ValueError("the attachment is closed")
        return self._server.handle

    def attach(self, module: SupportsInt | ctypes.c_void_p) -> None:
        """Serve one more module of the current context, with the same descriptors."""
        address = module.value if isinstance(module, ctypes.c_void_p) else int(module)
        if not address:
            raise ValueError("the module's handle is null")
        _c.unsigned(address, 64, "the module's handle")
        self._server.check(lib().ptxio_server_attach(self._handle(), address))
        context = ctypes.c_void_p()
        _cuda().cuCtxGetCurrent(ctypes.byref(context))
        self._contexts.add(context.value)

    def _settle(self) -> int:
        server = self._server
        for context in self._contexts.copy():
            _cuda().cuCtxSetCurrent(ctypes.c_void_p(context))
            if result := _cuda().cuCtxSynchronize():
                # A fault is sticky, so this meets it too, and has the report.
                server.check(lib().ptxio_server_wait(server.handle, None, 0))
                raise Error(f"cannot wait for the context: CUDA error {result}")
        status = server.exit_status()
        server.output.finish()
        lib().ptxio_server_resume(server.handle)
        return status

    def synchronize(self) -> int:
        """Wait for all work in the modules' contexts. Ctrl-C cancels it.

        Return what a kernel gave to `ptxio_exit`, or 0. After an exit or a
        cancellation, kernels can make calls again once this has returned.
        """
        self._handle()
        try:
            return self._worker.call(self._settle)
        except KeyboardInterrupt:
            self.cancel()
            # The wait that was interrupted may have ended before the cancellation.
            self._worker.post(self._settle_quietly)
            raise

    def _settle_quietly(self) -> None:
        with contextlib.suppress(Exception):
            self._settle()

    def cancel(self) -> None:
        """End each device thread at its next call, until `synchronize` returns."""
        lib().ptxio_server_cancel(self._handle())

    def counters(self) -> dict[str, int]:
        """Return what `nvptx-run --stats` would print."""
        self._handle()
        return self._server.counters()

    def close(self) -> None:
        """Synchronize, then stop serving. Later calls by the modules get ENOSYS."""
        if self._closed:
            return
        try:
            self.synchronize()
        finally:
            self._abandon()

    def _free(self) -> None:
        self._settle_quietly()
        lib().ptxio_server_free(self._server.handle)

    def _abandon(self) -> None:
        if not self._closed:
            self.cancel()
            self._closed = True
            atexit.unregister(self.close)
            self._worker.end_with(self._free)
            self._worker.join(GRACE)


def attach(
    module: SupportsInt | ctypes.c_void_p,
    *,
    stdout: TextIO | None = None,
    stderr: TextIO | None = None,
    chunk_size: int | None = None,
    dirs: Iterable[StrPath] = (),
    ro_dirs: Iterable[StrPath] = (),
) -> Attachment:
    """Serve a `CUmodule` of the current context that includes <ptxio/device.h>.

    Attach before launching. The options are those of `Session`. Output needs the
    GIL, so whatever waits for the kernels must release it.
    """
    attachment = Attachment(stdout, stderr)
    try:
        server = attachment._server
        server.configure(chunk_size, dirs, ro_dirs)
        attachment.attach(module)
        server.check(lib().ptxio_server_start(server.handle))
    except BaseException:
        attachment._abandon()
        raise
    return attachment
