"""CUDA C++ to PTX, with NVIDIA's run-time compiler."""

import ctypes
import functools
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import _c
from ._errors import CompileError, NotInstalledError
from ._install import folder_of, include_dir

_SONAMES = ("libnvrtc.so.13", "libnvrtc.so.12")


def _libraries_in(root: str, folders: str) -> list[str]:
    found = Path(root).glob(f"{folders}/libnvrtc.so.[0-9][0-9]")
    return sorted(map(str, found), reverse=True)


def _candidates() -> Iterator[str]:
    if chosen := os.environ.get("PTXIO_NVRTC"):
        yield chosen
        return
    for variable in "CUDA_HOME", "CUDA_PATH":
        if root := os.environ.get(variable):
            yield from _libraries_in(root, "lib*")
    for packages in filter(None, sys.path):
        yield from _libraries_in(packages, "nvidia/*/lib")
    yield from _libraries_in(sys.prefix, "lib")
    yield from _SONAMES
    yield from _libraries_in("/usr/local/cuda", "lib*")


@functools.cache
def library() -> ctypes.CDLL:
    """Open the first NVRTC that loads."""
    for candidate in _candidates():
        try:
            nvrtc = ctypes.CDLL(candidate)
        except OSError:
            continue
        # NVRTC opens this by name, which only works on the loader's path.
        for builtins in folder_of(nvrtc).glob("libnvrtc-builtins.so.*.*"):
            ctypes.CDLL(str(builtins))
        nvrtc.nvrtcGetErrorString.restype = ctypes.c_char_p
        return nvrtc
    raise NotInstalledError(
        "cannot load NVRTC. Run `pip install nvidia-cuda-nvrtc`, set CUDA_HOME to "
        "a CUDA toolkit, or set PTXIO_NVRTC to the path of libnvrtc.so."
    )


def _newest_architecture(limit: int) -> int:
    """PTX for an older architecture runs on a device that NVRTC does not know."""
    count = ctypes.c_int()
    library().nvrtcGetNumSupportedArchs(ctypes.byref(count))
    known = (ctypes.c_int * count.value)()
    library().nvrtcGetSupportedArchs(known)
    usable = [int(number) for number in known if number <= limit]
    if not usable:
        raise CompileError(f"this NVRTC is too new for the device, which is sm_{limit}")
    return max(usable)


def _all_options(options: Sequence[str], architecture: int) -> list[str]:
    folders = [Path(include_dir()), folder_of(library()).parent / "include"]
    ours = [f"--include-path={folder}" for folder in folders if folder.is_dir()]
    given = {option.split("=")[0] for option in options}
    if not given & {"-arch", "--gpu-architecture"}:
        ours.append(f"--gpu-architecture=compute_{_newest_architecture(architecture)}")
    # The simulator's fault reports then name lines of the source.
    if not given & {"-G", "--device-debug", "-lineinfo", "--generate-line-info"}:
        ours.append("--generate-line-info")
    return [*options, *ours]


def _fetch(program: ctypes.c_void_p, what: str) -> bytes:
    size = ctypes.c_size_t()
    getattr(library(), f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value + 1)
    getattr(library(), f"nvrtcGet{what}")(program, text)
    return text.value


def compile_source(
    source: str, name: str, options: Sequence[str], architecture: int
) -> tuple[bytes, str]:
    """Return the PTX and the compiler's warnings."""
    nvrtc, program = library(), ctypes.c_void_p()
    words = [
        _c.string(os.fsencode(option), "an option")
        for option in _all_options(options, architecture)
    ]
    status = nvrtc.nvrtcCreateProgram(
        ctypes.byref(program),
        _c.string(source.removeprefix("\ufeff").encode(), "the source"),
        _c.string(name.encode(), "the name"),
        0,
        None,
        None,
    )
    try:
        array = (ctypes.c_char_p * len(words))(*words)
        status = status or nvrtc.nvrtcCompileProgram(program, len(words), array)
        log = _fetch(program, "ProgramLog").decode(errors="backslashreplace")
        if status:
            cause = nvrtc.nvrtcGetErrorString(status).decode()
            raise CompileError(f"{name}: {cause}\n{log}")
        return _fetch(program, "PTX"), log
    finally:
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
