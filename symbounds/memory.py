"""Refusing a job that would not fit in memory, before it starts."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from symbounds.errors import InputError

_ASSUMED_BYTES = 8 * 10**9  # where the system does not say
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available() -> int:
    """Bytes that this process can still expect to get: the least of the machine's and its own limits."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    limits += _kilobyte_field("/proc/meminfo", "MemAvailable")
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(file).read_text()) - sum(_kilobyte_field("/proc/self/status", "VmRSS")))
    if sys.platform != "win32":
        import resource

        address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
        if address_space != resource.RLIM_INFINITY:
            limits.append(address_space - sum(_kilobyte_field("/proc/self/status", "VmSize")))
    return max(0, min(limits, default=_ASSUMED_BYTES))


def _kilobyte_field(file: str, name: str) -> list[int]:
    try:
        return [
            1024 * int(n) for n in re.findall(rf"^{name}:\s*(\d+) kB", Path(file).read_text(), re.MULTILINE)
        ]
    except OSError:
        return []


def require(job: str, count: int, unit: str, *, bytes_each: int = 0, bytes_a_pair: int = 0) -> None:
    """Refuse a job whose memory grows with `count` or with its square, saying what count would fit."""
    needed = count * bytes_each + count**2 * bytes_a_pair
    if needed < 50 * 10**6 or needed <= (free := available()):
        return
    fitting = int((free / bytes_a_pair) ** 0.5) if bytes_a_pair else free // bytes_each
    raise InputError(
        f"{job} needs about {needed / 10**9:,.1f} GB of memory for {count:,} {unit}, and "
        f"{free / 10**9:,.1f} GB is free. About {fitting:,} {unit} would fit."
    )
