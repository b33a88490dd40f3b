"""Fixtures. pytest.sh names the trees, the library and the device."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from support import KERNELS

import ptxio
from ptxio import _nvrtc


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _nvrtc_is_installed() -> None:
    try:
        _nvrtc.library()
    except ptxio.NotInstalledError:
        pytest.skip("NVRTC is not installed")


@pytest.fixture(scope="session")
def ptx(_nvrtc_is_installed: None, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """kernels.cu, compiled once."""
    text, _ = _nvrtc.compile_source(KERNELS.read_text(), "kernels.cu", [], 75)
    path = tmp_path_factory.mktemp("ptx") / "kernels.ptx"
    path.write_bytes(text)
    return path


@pytest.fixture
def session() -> Iterator[ptxio.Session]:
    with ptxio.Session() as opened:
        yield opened
        opened.cancel()


@pytest.fixture
def kernels(session: ptxio.Session, ptx: Path) -> ptxio.Module:
    return session.load_file(ptx)
