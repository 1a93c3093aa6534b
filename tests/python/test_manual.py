"""The examples, and the Python snippets of the manual, run as they are written."""

import base64
import json
import re
import runpy
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from shapes import stem

import tetray

ROOT = Path(__file__).parents[2]


def write_glb(path, model):
    positions, triangles = model.positions.tobytes(), model.triangles.tobytes()
    data = base64.b64encode(positions + triangles).decode()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [
            {"byteLength": len(positions + triangles), "uri": f"data:application/octet-stream;base64,{data}"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(positions + triangles)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(model.positions), "type": "VEC3"},
            {
                "bufferView": 0,
                "byteOffset": len(positions),
                "componentType": 5125,
                "count": model.triangles.size,
                "type": "SCALAR",
            },
        ],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)


def snippets(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture
def run_snippets(tmp_path, monkeypatch):
    """A page's snippets follow on from each other, in a folder with the files that they name."""
    monkeypatch.chdir(tmp_path)
    write_glb(tmp_path / "Oak.glb", stem())
    (tmp_path / "forest.toml").write_text(
        '[[object]]\nmodel = "Oak.glb"\nsway = 0.05\nscatter = { count = 9, area = [9, 9] }'
    )
    # Full-sized pictures would only take time.
    render = tetray.render
    monkeypatch.setattr(
        tetray, "render", lambda *given, **named: render(*given, **named | {"width": 64, "height": 36})
    )
    return lambda chosen: exec("\n".join(chosen), {})


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_snippets_run(page, run_snippets):
    run_snippets(each for each in snippets(page) if "torch" not in each)


def test_snippets_for_pytorch_run(run_snippets):
    torch = pytest.importorskip("torch")
    if torch.cuda.is_available() != tetray.list_devices()[1].available:
        pytest.skip("only one of PyTorch and Tetray has a GPU")
    run_snippets(snippets("docs/python.md"))


@pytest.mark.parametrize("name", ["forest", "shade"])
def test_examples_run(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples/python")
    monkeypatch.setattr(sys, "argv", [name])
    runpy.run_module(name)
    shares = np.array(re.findall(r"(\d+)%", capsys.readouterr().out), int)
    assert shares.size > 0
    assert ((shares > 0) & (shares < 100)).all()
