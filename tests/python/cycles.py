"""What a process gains while it makes, transforms, compiles, calls and frees kernels."""

import ctypes
import gc
import mmap
import os
from pathlib import Path

import numpy as np
from sandbox import scaling

import polyloom as plm

WARM_UP = 600  # overfills the cache in memory
LOWERING_PERIOD = 10
BUILD_PERIOD = 500


class HeapFigures(ctypes.Structure):
    _fields_ = (
        ("before", ctypes.c_size_t * 4),
        ("mapped", ctypes.c_size_t),
        ("between", ctypes.c_size_t * 2),
        ("in_use", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


def holdings():
    gc.collect()
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = HeapFigures
    heap = mallinfo2()
    _, pages, file_pages, *_ = map(int, Path("/proc/self/statm").read_text().split())
    resident = (pages - file_pages) * mmap.PAGESIZE
    mappings = Path("/proc/self/maps").read_text().count("\n")
    return heap.in_use + heap.mapped, resident, mappings, len(os.listdir("/proc/self/fd"))


def cycle(number):
    """Loads a library, and unloads another. Only some cycles ask isl or run the C compiler."""
    # Memory keeps code by the folder's name, so another spelling of it leads to the disk.
    spelling = f"{number % WARM_UP:010b}".replace("0", "//").replace("1", "/.")
    plm.set_setting("POLYLOOM_CACHE_DIR", os.environ["POLYLOOM_CACHE_DIR"] + spelling)
    plm.set_setting("POLYLOOM_NO_CACHE", int(number % BUILD_PERIOD == 0))
    kernel = plm.split_iname(scaling(3), "i", 4)
    if number % LOWERING_PERIOD == 0:
        assert "scale" in plm.generate_code(kernel).source
    assert plm.compile(kernel)(a=np.ones(2))["out"].tolist() == [3, 3]


def growth(count):
    """Of the heap's bytes, the resident bytes, the mappings and the file descriptors."""
    for number in range(WARM_UP):
        cycle(number)
    holdings()  # reading so many mappings takes memory itself
    before = holdings()
    for number in range(count):
        cycle(number)
    assert plm.cache_stats().memory_hits == 0
    return [after - first for first, after in zip(before, holdings(), strict=True)]
