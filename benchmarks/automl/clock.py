"""CPU time, so that a busy machine neither slows a contender nor eats into its time limit."""

import os
import signal
import time

import psutil


def cpu_seconds() -> float:
    """Of this process's threads and of its children, whether they have ended or not."""
    living = psutil.Process().children(recursive=True)
    return _own_and_ended() + sum(sum(child.cpu_times()[:4]) for child in living)


def run_clocks_on_cpu_time() -> None:
    """Python's clocks now advance as they would if this process had one core to itself.

    Call it before importing a contender, which may keep its own reference to a clock.
    """
    for name in ("time", "monotonic", "perf_counter"):
        origin = getattr(time, name)() - _own_and_ended()
        setattr(time, name, lambda origin=origin: origin + _own_and_ended())
    # FLAML interrupts one of its learners with an alarm.
    signal.alarm = lambda seconds: int(signal.setitimer(signal.ITIMER_PROF, seconds)[0])
    signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGALRM))


def _own_and_ended() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
