"""Modules that plain Driver API calls loaded, and the recipes for libraries."""

import ctypes
import gc
import io
import weakref
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import BUILD, PACKAGE, SIMULATED, Driver, press_ctrl_c_when, python

import ptxio

GREETINGS = ["thread 0 has 7", "thread 1 has 7"]


@pytest.fixture
def driver() -> Iterator[Driver]:
    driver = Driver()
    yield driver
    driver.call("cuCtxDestroy_v2", driver.context)


@pytest.fixture
def module(driver: Driver, ptx: Path) -> ctypes.c_void_p:
    return driver.load(ptx.read_bytes())


def test_a_module_is_served_while_its_owner_waits(
    driver: Driver, module: ctypes.c_void_p, capsys: pytest.CaptureFixture[str]
) -> None:
    attachment = weakref.ref(ptxio.attach(module.value))
    gc.collect()
    driver.launch(module, "greet", 7)
    driver.call("cuCtxSynchronize")
    attachment().close()
    assert sorted(capsys.readouterr().out.splitlines()) == GREETINGS


def test_leaving_waits_for_kernels_and_then_detaches(
    driver: Driver, module: ctypes.c_void_p, ptx: Path
) -> None:
    other = driver.load(ptx.read_bytes())
    with ptxio.attach(module, stdout=(output := io.StringIO())) as attachment:
        attachment.attach(other)
        driver.launch(other, "greet", 7)
    driver.launch(module, "greet", 8)
    driver.call("cuCtxSynchronize")
    assert sorted(output.getvalue().splitlines()) == GREETINGS
    with pytest.raises(ValueError, match="closed"):
        attachment.counters()


def test_calls_work_again_after_an_exit(
    driver: Driver, module: ctypes.c_void_p
) -> None:
    with ptxio.attach(module, stdout=io.StringIO()) as attachment:
        driver.launch(module, "leave", 9)
        assert attachment.synchronize() == 9
        driver.launch(module, "greet", 7)
        assert attachment.synchronize() == 0
        assert attachment.counters()["bytes_written"] == 30


def test_ctrl_c_interrupts_a_wait_and_cancels(
    driver: Driver, module: ctypes.c_void_p
) -> None:
    with ptxio.attach(module, stdout=(output := io.StringIO())) as attachment:
        driver.launch(module, "await_file")
        press_ctrl_c_when(output.getvalue)
        with pytest.raises(KeyboardInterrupt):
            attachment.synchronize()
        attachment.synchronize()
        driver.launch(module, "greet", 7)
    assert sorted(output.getvalue().splitlines()[-2:]) == GREETINGS


def test_a_module_without_ptxio_is_refused(driver: Driver) -> None:
    text = b".version 6.0\n.target sm_50\n.address_size 64\n.entry k() { ret; }\n"
    with pytest.raises(ptxio.Error, match="does not use ptxio"):
        ptxio.attach(driver.load(text))
    with pytest.raises(ValueError, match="null"):
        ptxio.attach(0)


def test_a_fault_is_an_exception_with_the_report(ptx: Path) -> None:
    script = """
        import ptxio, support, sys
        driver = support.Driver()
        module = driver.load(open(sys.argv[1], "rb").read())
        with ptxio.attach(module):
            driver.launch(module, "check", 1)
    """
    errors = python(script, ptx).stderr
    assert "KernelFault" in errors and "Assertion `value == 42' failed" in errors


def test_exit_closes_before_the_owner_destroys_the_context(ptx: Path) -> None:
    script = """
        import atexit, contextlib, os, ptxio, support, sys
        driver = support.Driver()
        module = driver.load(open(sys.argv[1], "rb").read())

        @atexit.register
        def destroy():
            for thread in os.scandir("/proc/self/task"):
                with contextlib.suppress(OSError), open(f"{thread.path}/comm") as name:
                    assert name.read() != "ptxio-server\\n"
            driver.call("cuCtxDestroy_v2", driver.context)

        ptxio.attach(module)
        for number in range(200):
            driver.launch(module, "greet", number)
    """
    process = python(script, ptx)
    assert (process.returncode, process.stderr) == (0, "")
    assert len(process.stdout.splitlines()) == 400


@pytest.mark.usefixtures("_nvrtc_is_installed")
@pytest.mark.parametrize("library", ["cupy", "cuda.core"])
def test_the_recipe_works(library: str) -> None:
    if SIMULATED and library == "cupy":
        pytest.skip("needs a GPU: CuPy uses the CUDA runtime")
    pytest.importorskip(library)
    recipe = PACKAGE / "examples" / f"with_{library.replace('.', '_')}.py"
    driver = {"LD_LIBRARY_PATH": f"{BUILD}/lib/ptxio"} if SIMULATED else {}
    process = python(recipe.read_text(), **driver)
    lines = sorted(process.stdout.splitlines())
    assert lines == ["0: 0", "1: 0.5", "2: 1", "3: 1.5"], process.stderr
