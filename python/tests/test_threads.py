"""Callbacks, Ctrl-C, other threads and other processes. Nothing is timed: a fault makes a test hang."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gridwalk
import numpy as np
import pytest

MAZE = np.random.default_rng(0).random((60, 60)) > 0.1
# Its search takes far longer than a test does to end it.
long_job = partial(gridwalk.cover, gridwalk.Grid(MAZE), effort="best", turn_cost=1)


def test_progress_rises_to_1_on_the_callers_thread_and_stop_gives_a_plan() -> None:
    heard: list[tuple[float, int]] = []
    plan = long_job(
        progress=lambda share: heard.append((share, threading.get_ident())), stop=lambda: len(heard) > 2
    )
    shares, threads = zip(*heard, strict=True)
    assert list(shares) == sorted(set(shares))
    assert (shares[0], 0 < shares[1] < 1, shares[-1], set(threads)) == (0, True, 1, {threading.get_ident()})
    assert plan.summary.missed == 0


def test_a_time_limit_cuts_the_search_short() -> None:
    assert long_job(time_limit=0).summary.cost > long_job(effort="fast").summary.cost


def test_an_exception_in_a_callback_comes_out_of_the_call() -> None:
    def progress(share: float) -> None:
        if share > 0:
            raise LookupError(share)

    with pytest.raises(LookupError) as caught:
        long_job(progress=progress)
    assert caught.value.args[0] < 1


def test_another_thread_runs_during_a_job_and_its_ctrl_c_ends_it() -> None:
    shares: list[float] = []
    begun = threading.Event()

    def interrupt() -> None:
        begun.wait()
        signal.raise_signal(signal.SIGINT)

    def progress(share: float) -> None:
        shares.append(share)
        if share > 0:
            begun.set()

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        long_job(progress=progress)
    assert shares[-1] < 1


def test_ctrl_c_ends_a_call_that_never_would_and_python_exits() -> None:
    # The reader waits on the pipe for ever. The other thread can open it only if the call lets it run.
    program = """if True:
        import os, signal, threading, gridwalk
        os.mkfifo("map.txt")
        def interrupt():
            os.open("map.txt", os.O_WRONLY)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            gridwalk.cover("map.txt")
        except KeyboardInterrupt:
            print(gridwalk.cover(gridwalk.Grid.board(2, 2)).summary.moves)
    """
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, timeout=300).stdout
        == b"4\n"
    )


def test_threads_and_forked_processes_give_the_same_plan() -> None:
    job, grid = partial(gridwalk.cover, effort="fast"), gridwalk.Grid(MAZE[:15, :15])
    plan = job(grid)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(job, [grid] * 3)) == [plan] * 3
    with multiprocessing.get_context("fork").Pool(1) as processes:
        assert processes.apply_async(job, [grid]).get(timeout=300) == plan
