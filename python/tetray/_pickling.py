"""Assets are pickled as the bytes of a baked file."""

import tempfile
from pathlib import Path

from tetray import _core


def to_bytes(asset: _core.Asset) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "asset.tetray")
        _core.save(asset, path)
        return path.read_bytes()


def from_bytes(baked: bytes, name: str) -> _core.Asset:
    with tempfile.TemporaryDirectory() as folder:
        # The model takes the name of the file.
        path = Path(folder, Path(name).name.strip(".")[:60] or "model")
        path.write_bytes(baked)
        return _core.load_asset(path)
