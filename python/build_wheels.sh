#!/usr/bin/env bash
# Builds a self-contained wheel into dist/ for each given Python. Run through `./run wheel`, which provides the tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
python python/relax_libstdcxx.py "$CONDA_PREFIX/lib/libassimp.so" "$CONDA_PREFIX/lib/libassimp.so"
plain=$(mktemp --directory)
trap 'rm -r "$plain"' EXIT
for python in "$@"; do
    "$python" -m pip wheel . --verbose --no-deps --no-build-isolation --wheel-dir "$plain"
done
auditwheel repair --plat manylinux_2_34_x86_64 --wheel-dir dist "$plain"/*.whl
