"""What the compiled module needs from the library that an array belongs to."""

from __future__ import annotations

import functools
import sys
from typing import Any, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt


class SupportsDLPack(Protocol):
    """An array of any library that follows the DLPack protocol."""

    def __dlpack_device__(self) -> Any: ...


ArrayLike: TypeAlias = npt.ArrayLike | SupportsDLPack
"""A NumPy array, a PyTorch tensor, any other DLPack array, a list or a number."""

Array: TypeAlias = Any
"""An array of the library, and on the device, that the call's arguments came from."""

_DLPACK_CUDA = (2, 13)  # Device memory and managed memory.
_DEFAULT_STREAM = 1  # As both DLPack and CUDA name it.


class Library:
    """NumPy, and what the other libraries have in common with it."""

    on_gpu = False
    allocates = False  # Whether results lie in memory from `empty`.
    takes_strides = True  # Whether fields are made by `wrap`, and not by `field`.

    def __init__(self, module: Any) -> None:
        self._module = module

    @property
    def module(self) -> Any:
        if self._module is None:
            raise TypeError(
                "this needs arithmetic on a GPU array whose library has no __array_namespace__: "
                "give compact float32 or int32 arrays, or use PyTorch, CuPy or JAX"
            )
        return self._module

    def stream(self) -> int:
        """The CUDA stream that the caller is working on."""
        return _DEFAULT_STREAM

    def export(self, array: Array, stream: int) -> object:
        """Something that nanobind can read, once the work on `stream` reaches this point."""
        return array.__dlpack__(stream=stream) if self.on_gpu else array

    def to_host(self, array: Array) -> Array:
        return np.asarray(array)

    def converted(self, values: Any, dtype: str) -> Array:
        """A compact copy."""
        return self.module.array(values, dtype=dtype, order="C")

    def wrap(self, view: object) -> Array:
        return view

    def spread(self, array: Array, shape: tuple[int, ...]) -> Array:
        return self.module.broadcast_to(array, shape)

    def shifted(self, positions: Array, offset: tuple[float, float, float]) -> Array:
        return self.converted(positions, "float64") + self.converted(offset, "float64")

    def spawn(self, position: Array, normal: Array, clearance: Array, directions: Any) -> Array:
        """`SurfacePoint::spawn` over arrays."""
        facing = self.module.sum(normal * self.converted(directions, "float32"), axis=-1)
        return position + normal * self.module.where(facing < 0, -clearance, clearance)[..., None]


class Torch(Library):
    device = "cpu"

    def export(self, array: Array, stream: int) -> object:
        if self.on_gpu and stream != self.stream():
            return array.__dlpack__(stream=stream)
        return self.module.utils.dlpack.to_dlpack(array)

    def to_host(self, array: Array) -> Array:
        return array.cpu()

    def converted(self, values: Any, dtype: str) -> Array:
        torch = self.module
        if not isinstance(values, torch.Tensor):
            values = torch.from_numpy(np.array(values, order="C"))
        return values.detach().to(
            self.device, getattr(torch, dtype), copy=True, memory_format=torch.contiguous_format
        )

    def wrap(self, view: object) -> Array:
        return self.module.from_numpy(view)


class TorchOnGpu(Torch):
    device = "cuda:0"
    on_gpu = allocates = True
    takes_strides = False

    def stream(self) -> int:
        return self.module.cuda.current_stream(0).cuda_stream or _DEFAULT_STREAM

    def empty(self, size: int) -> tuple[Array, int]:
        """So many bytes, and their address."""
        block = self.module.empty(size, dtype=self.module.uint8, device=self.device)
        return block, block.data_ptr()

    def field(self, block: Array, dtype: str, shape: tuple[int, ...], index: int | slice) -> Array:
        return block.reshape(-1).view(getattr(self.module, dtype)).reshape(shape)[..., index]


class CuPy(Library):
    on_gpu = allocates = True
    takes_strides = False

    def stream(self) -> int:
        return self.module.cuda.get_current_stream().ptr or _DEFAULT_STREAM

    def export(self, array: Array, stream: int) -> object:
        # CuPy has given wrong negative strides through DLPack.
        if any(stride < 0 for stride in array.strides):
            array = array.copy()
        return super().export(array, stream)

    def to_host(self, array: Array) -> Array:
        return array.get()

    def empty(self, size: int) -> tuple[Array, int]:
        block = self.module.empty(size, dtype="uint8")
        return block, block.data.ptr

    def field(self, block: Array, dtype: str, shape: tuple[int, ...], index: int | slice) -> Array:
        return block.reshape(-1).view(dtype).reshape(shape)[..., index]


class OtherOnGpu(Library):
    """JAX and others that follow the array API. Without that API, results are bare DLPack arrays."""

    on_gpu = True

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.takes_strides = module is None

    def converted(self, values: Any, dtype: str) -> Array:
        return self.module.asarray(values, dtype=getattr(self.module, dtype), copy=True)

    def field(self, block: Array, dtype: str, shape: tuple[int, ...], index: int | slice) -> Array:
        return self.module.from_dlpack(block)[..., index]


NUMPY = Library(np)


@functools.cache
def _library(kind: type[Library], module: Any) -> Library:
    return kind(module)


def adopt(value: Any, name: str) -> tuple[Array, Library]:
    """An argument as an array, and its library. No library is imported that the caller has not."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        if value.layout != torch.strided:
            raise TypeError(f"{name} must be a dense tensor, but is {value.layout}")
        if not value.is_cpu:
            _check_gpu(name, value.is_cuda, value.get_device(), value.device)
        return value.detach().resolve_neg(), _library(Torch if value.is_cpu else TorchOnGpu, torch)
    if not isinstance(value, np.ndarray) and hasattr(value, "__dlpack_device__"):
        kind, index = value.__dlpack_device__()
        if kind in _DLPACK_CUDA:
            _check_gpu(name, True, index, f"cuda:{index}")
            cupy = sys.modules.get("cupy")
            if cupy is not None and isinstance(value, cupy.ndarray):
                return value, _library(CuPy, cupy)
            module = value.__array_namespace__() if hasattr(value, "__array_namespace__") else None
            return value, _library(OtherOnGpu, module)
        if not hasattr(value, "__array__"):
            try:
                value = np.from_dlpack(value)
            except (BufferError, RuntimeError) as error:
                raise ValueError(f"{name} must lie in host or CUDA memory: {error}") from None
    return _on_host(value, name), NUMPY


def _check_gpu(name: str, is_cuda: bool, index: int, device: object) -> None:
    if not is_cuda or index != 0:
        raise ValueError(
            f"{name} is on {device}, but must be on the CPU or on cuda:0, the first visible GPU; "
            "CUDA_VISIBLE_DEVICES chooses that"
        )


def _on_host(value: Any, name: str) -> Array:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be a regular array of numbers: {error}") from None
    if array.dtype.kind not in "iuf":
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must hold real numbers, not {found}")
    dtype = np.dtype(np.float64) if array.itemsize > 8 else array.dtype.newbyteorder("=")
    return np.require(array, dtype, "A")


def check_fits_32_bits(array: Array, name: str) -> None:
    """Both signed and unsigned values fit, so that -1 and 0xFFFFFFFF are the same."""
    numbers = np.asarray(array)
    for extreme in (numbers.min(), numbers.max()) if numbers.size else ():
        if not -(2**31) <= int(extreme) < 2**32:
            raise ValueError(f"{name} holds {extreme}, but must fit in 32 bits")


def upper_rows(matrices: Array, library: Library, name: str) -> Array:
    """The 3 x 4 part of 4 x 4 matrices. On a GPU, the last row is not looked at."""
    if not library.on_gpu and not np.allclose(matrices[..., 3, :], (0, 0, 0, 1), atol=1e-4):
        raise ValueError(f"the last row of each of {name} must be (0, 0, 0, 1); are they transposed?")
    if not hasattr(matrices, "__getitem__"):
        raise ValueError(f"{name} must be 3 x 4 matrices, since this library's arrays cannot be sliced")
    return matrices[..., :3, :]
