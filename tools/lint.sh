#!/usr/bin/env bash
# Run through `./run lint` or `./run format`, which provide the tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

sources() { git ls-files --cached --others --exclude-standard -- "$@"; }

python=.pixi/envs/default/bin/python

if [[ $1 == format ]]; then
    $python -m ruff format --quiet
    sources '*.h' '*.c' '*.cpp' '*.cuh' '*.cu' | xargs clang-format -i
    exit
fi

sources '*.h' '*.c' '*.cpp' '*.cuh' '*.cu' | xargs clang-format --dry-run --Werror

$python -m ruff format --check --quiet
$python -m ruff check --quiet
$python -m mypy --no-error-summary build/python/tetray examples/python

# A folder includes only itself and the folders before it.
layers=(core geometry bvh animation cage bake trace device scene render io c)
status=0
for ((i = 0; i < ${#layers[@]} - 1; ++i)); do
    later=$(IFS='|' && echo "${layers[*]:i+1}")
    grep --recursive --line-number --extended-regexp "#include \"($later)/" "src/${layers[i]}" && status=1
done
grep --recursive --line-number --perl-regexp '#include "(?!tetray/)' include && status=1
if ((status)); then
    echo "These includes go against the order of folders in docs/architecture.md." >&2
    exit 1
fi

# It takes files as the build does, ten at a time.
grep --only-matching --perl-regexp '"file": "\K.*\.(c|cpp|cxx)(?=",?$)' build/compile_commands.json |
    grep --invert-match /.pixi/ | sort --unique |
    xargs --delimiter='\n' --max-procs="$(nproc)" --max-args=1 clang-tidy --quiet -p build

# clang cannot read nvcc's command lines, so CUDA files get one of their own.
nvcc=$(sed --quiet 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build/CMakeCache.txt)
if [[ ! -x $nvcc ]]; then
    echo "There is no nvcc, so clang-tidy skips the CUDA files." >&2
    exit
fi
toolkit=$(dirname "$(dirname "$(realpath "$nvcc")")")
prefix=$PWD/.pixi/envs/default
target=x86_64-conda-linux-gnu
sources '*.cu' | xargs --max-procs="$(nproc)" -I{} clang-tidy --quiet {} -- \
    -x cuda --cuda-host-only --cuda-path="$toolkit" -Wno-unknown-cuda-version -std=c++20 -DTETRAY_HAS_CUDA=1 \
    --target=$target --gcc-toolchain="$prefix" --sysroot="$prefix/$target/sysroot" \
    -Iinclude -Isrc -Itests -isystem "$prefix/include" -isystem "$toolkit/include/cccl"
