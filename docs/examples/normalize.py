"""Calls the kernel in normalize.c on a NumPy array, and on a PyTorch tensor if there is a GPU. Nothing is copied.

usage: python3 normalize.py path/to/libnormalize.so
"""

import ctypes
import importlib.util
import sys
from dataclasses import dataclass
from typing import Any

import numpy

library = ctypes.CDLL(sys.argv[1])
library.normalize_rows.argtypes = [ctypes.c_void_p]
library.normalize_rows.restype = ctypes.c_void_p
library.gn_last_error.restype = ctypes.c_char_p

CAPSULE_NAME = b"dltensor"
open_capsule = ctypes.pythonapi.PyCapsule_GetPointer
open_capsule.argtypes = [ctypes.py_object, ctypes.c_char_p]
open_capsule.restype = ctypes.c_void_p
make_capsule = ctypes.pythonapi.PyCapsule_New
make_capsule.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p]
make_capsule.restype = ctypes.py_object


@dataclass
class Exported:
    """A DLManagedTensor from C. Pass it to exactly one from_dlpack, which then owns it."""

    capsule: object
    device: tuple[int, int]

    def __dlpack__(self, **_options: object) -> object:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device


def normalize_rows(array: Any) -> Exported:
    capsule = array.__dlpack__()  # keeps the array alive during the call
    norms = library.normalize_rows(open_capsule(capsule, CAPSULE_NAME))
    if not norms:
        raise ValueError(library.gn_last_error().decode())
    return Exported(make_capsule(norms, CAPSULE_NAME, None), array.__dlpack_device__())


def try_with(module: Any, whole: Any) -> None:
    """Normalizes the even columns, and checks that `whole` itself has changed there and nowhere else."""
    even, odd = 1 * whole[:, ::2], 1 * whole[:, 1::2]
    norms = module.from_dlpack(normalize_rows(whole[:, ::2]))
    expected = (even * even).sum(1) ** 0.5
    assert module.allclose(norms, expected, rtol=1e-12, atol=0)
    assert module.allclose(whole[:, ::2], even / expected[:, None], rtol=1e-12, atol=0)
    assert (whole[:, 1::2] == odd).all()
    print(f"normalize on {module.__name__}: right")


values = numpy.random.default_rng(7).normal(size=(50, 301))
try_with(numpy, values.copy())
try_with(numpy, numpy.asfortranarray(values))

if importlib.util.find_spec("torch") and library.gn_device() >= 0:
    import torch

    try_with(torch, torch.from_numpy(values).to(f"cuda:{library.gn_device()}"))
