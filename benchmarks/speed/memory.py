"""A process's peak memory, as Linux counts it. `getrusage` would include its parent's."""

from pathlib import Path


def peak_megabytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def reset_peak(pid: int) -> int:
    """Starts counting again from the present size, and returns that."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    return peak_megabytes(pid)
