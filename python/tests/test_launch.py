"""Launches as futures: waiting, cancelling, Ctrl-C, faults and leaving."""

import asyncio
import io
from concurrent import futures
from pathlib import Path

import pytest
from support import PATIENCE, SIMULATED, press_ctrl_c_when, python, wait_until

import ptxio


def test_the_result_is_the_exit_status(kernels: ptxio.Module) -> None:
    launches = [kernels.launch("leave", 3, block=50), kernels.launch("greet", 1)]
    assert not futures.wait(launches, PATIENCE).not_done
    assert [launch.result() for launch in launches] == [3, 0]


def test_asyncio_can_await_a_launch(kernels: ptxio.Module) -> None:
    async def leave() -> int:
        return await asyncio.wrap_future(kernels.launch("leave", 4))

    assert asyncio.run(leave()) == 4


def test_a_callback_may_use_the_session(
    session: ptxio.Session, kernels: ptxio.Module
) -> None:
    values, seen = session.buffer([3.0]), []
    kernels.launch("await_file").add_done_callback(lambda _: seen.extend(values.read()))
    Path("go").touch()
    session.synchronize()
    assert seen == [3]


def test_a_time_out_leaves_the_kernel_running(kernels: ptxio.Module) -> None:
    launch = kernels.launch("await_file")
    wait_until(launch.running)
    with pytest.raises(futures.TimeoutError):
        launch.result(0.01)
    Path("go").touch()
    assert launch.result() == 0
    assert not launch.running() and not launch.cancel()


@pytest.mark.parametrize("blocking", ["0", "1"])
def test_cancel_ends_that_kernel_alone(ptx: Path, blocking: str) -> None:
    script = """
        import io, ptxio, support, sys
        with ptxio.Session(stdout=(output := io.StringIO())) as session:
            module = session.load_file(sys.argv[1])
            for _ in range(20):
                module.launch("await_file").cancel()
            session.synchronize()
            output.seek(output.truncate(0))
            running = module.launch("await_file")
            dropped, kept = module.launch("greet", 1), module.launch("greet", 2)
            support.wait_until(output.getvalue)
            assert dropped.cancel() and running.cancel() and running.cancelled()
        print(output.getvalue(), end="")
    """
    process = python(script, ptx, CUDA_LAUNCH_BLOCKING=blocking)
    assert (process.stdout, process.stderr) == ("waiting\nthread 0 has 2\n", "")


@pytest.mark.parametrize("wait", ["result", "synchronize", "read"])
def test_ctrl_c_interrupts_a_wait_and_cancels(ptx: Path, wait: str) -> None:
    with ptxio.Session(stdout=(output := io.StringIO())) as session:
        module, values = session.load_file(ptx), session.zeros(1)
        running, queued = module.launch("await_file"), module.launch("greet", 1)
        waiter = {"result": running, "synchronize": session, "read": values}[wait]
        press_ctrl_c_when(output.getvalue)
        with pytest.raises(KeyboardInterrupt):
            getattr(waiter, wait)()
        assert running.cancelled() and queued.cancelled()
        assert module.launch("greet", 2).result() == 0
    assert output.getvalue() == "waiting\nthread 0 has 2\n"


def test_ctrl_c_ends_a_script_whose_kernel_makes_no_more_calls(ptx: Path) -> None:
    script = """
        import io, ptxio, support, sys
        with ptxio.Session(stdout=(output := io.StringIO())) as session:
            session.load_file(sys.argv[1]).launch("spin", session.zeros(1))
            support.press_ctrl_c_when(output.getvalue)
    """
    assert python(script, ptx).stderr.endswith("KeyboardInterrupt\n")


def test_a_script_that_just_ends_waits_for_its_launches(ptx: Path) -> None:
    script = """
        import ptxio, sys
        ptxio.Session().load_file(sys.argv[1]).launch("greet", 5)
    """
    process = python(script, ptx)
    assert (process.stdout, process.stderr) == ("thread 0 has 5\n", "")


def test_a_failure_that_nobody_saw_is_raised_once(
    session: ptxio.Session, kernels: ptxio.Module
) -> None:
    values = session.zeros(1)
    kernels.launch("scale", values, 1, block=5000)
    with pytest.raises(ptxio.Error, match="cannot launch scale"):
        values.read()
    assert kernels.launch("scale", values, 1, block=5000).exception()
    session.synchronize()


FAULT = """
    import ptxio, sys
    with ptxio.Session() as session:
        module = session.load_file(sys.argv[1])
        try:
            module.launch({}).result()
        except ptxio.KernelFault as fault:
            print(fault.report)
        session.zeros(1)
"""


def test_an_assertion_is_an_exception_with_the_report(ptx: Path) -> None:
    process = python(FAULT.format("'check', 41"), ptx)
    assert process.stdout.startswith("checking\nerror getting kernel result")
    assert "Assertion `value == 42' failed" in process.stdout
    assert "KernelFault" in process.stderr


def test_a_bad_access_is_an_exception_with_the_report(ptx: Path) -> None:
    process = python(FAULT.format("'scale', None, 1"), ptx)
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in process.stdout
    assert not SIMULATED or "kernels.cu:" in process.stdout
