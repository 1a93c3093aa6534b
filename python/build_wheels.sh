#!/usr/bin/env bash
# Builds a self-contained wheel into dist/ for each given Python. Run through `./run wheel`, which provides the tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
python python/relax_libstdcxx.py "$CONDA_PREFIX/lib/libassimp.so" "$CONDA_PREFIX/lib/libassimp.so"
plain=$(mktemp --directory)
trap 'rm -r "$plain"' EXIT

# The wheels hold these libraries, and so their licences.
for name in assimp cli11 draco eigen fmt glm indicators libhwy libjpeg-turbo libpng libwebp-base libzlib \
    meshoptimizer nanobind nanoflann nlohmann_json tbb tomlplusplus xxhash; do
    package=$(grep --only-matching --perl-regexp '"extracted_package_dir": "\K[^"]*' "$CONDA_PREFIX/conda-meta/$name"-[0-9]*)
    mkdir --parents "$plain/licenses/$name"
    cp --recursive "$package/info/licenses/." "$plain/licenses/$name"
done

for python in "$@"; do
    "$python" -m pip wheel . --verbose --no-deps --no-build-isolation --wheel-dir "$plain" \
        --config-settings cmake.define.TETRAY_WHEEL_LICENSES="$plain/licenses"
done
auditwheel repair --plat manylinux_2_35_x86_64 --wheel-dir dist "$plain"/*.whl
