"""A package that pip built may hold its own copy of assimp, which must load before the compiled module."""

import ctypes
from pathlib import Path

_assimp = Path(__file__).with_name("libassimp.so.6")
if _assimp.exists():
    ctypes.CDLL(str(_assimp))
