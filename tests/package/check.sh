#!/usr/bin/env bash
# Uses a build as its users do, from outside the checkout: check.sh TEST BUILD_FOLDER. Run through ctest.
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
source_folder=$(realpath "$here/../..")
build_folder=$(realpath "$2")
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
prefix="$scratch/moved prefix"

# The package must work somewhere else than where it was installed.
install_package() {
    for component in tetray_runtime tetray_development; do
        "$CMAKE" --install "$build_folder" --prefix "$scratch/prefix" --component $component >/dev/null
    done
    mv prefix "$prefix"
}

build_project() {
    "$CMAKE" -S "$1" -B project -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
    "$CMAKE" --build project
}

# The sky alone compresses to far less.
expect_picture() {
    [[ $(head --bytes=4 "$1" | tail --bytes=3) == PNG ]]
    (($(wc --bytes <"$1") > 50000))
}

# Of the 64 x 1024 pulses, all that point down hit something, and some that point up hit a tree.
expect_scan() {
    awk -F': ' '/from trees/ { trees = $2 } /from the ground/ { ground = $2 }
        END { exit !(trees > 10000 && ground > 10000 && trees + ground > 32768 && trees + ground < 65536) }' "$1"
}

ExamplesRun() {
    install_package
    build_project "$source_folder/examples"
    for name in forest-c forest-cpp; do
        project/$name | tee $name.txt
        expect_picture $name.png
        expect_scan $name.txt
    done
    cmp forest-c.txt forest-cpp.txt
    cmp forest-c.png forest-cpp.png

    # Three trunks of radius 0.2 stand at x = 0, 5 and 10. The ray starts at -5, and the point is 3 above a tip.
    project/queries-cpp | diff - <(printf '%s\n' 'first hit: tree 0 at 4.80' 'crossings: 6' \
        'without tree 0: tree 1 at 9.80' 'closest point: tree 2 at 3.00' 'path through wood: 1.20')

    [[ -x project/cuda/rain-cuda ]] || return 0
    if "$prefix/bin/tetray" devices | grep --quiet --ignore-case '^cuda.*not available'; then
        echo "Skipped running rain-cuda, for want of a GPU."
    else
        project/cuda/rain-cuda | awk '{ caught[NR] = $4 } END { exit !(caught[1] > 1000 && caught[1] == caught[2]) }'
    fi
}

ServesCAlone() {
    install_package
    build_project "$here/c_only" -DEXAMPLES="$source_folder/examples"
    project/forest-c >scan.txt
    expect_scan scan.txt
}

# Only configured: building would make the whole library again.
EmbedsAsAFolder() {
    "$CMAKE" -S "$here/embedded" -B project -DTETRAY="$source_folder" -DTETRAY_CUDA=OFF \
        -DCMAKE_PREFIX_PATH="$(sed --quiet 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$build_folder/CMakeCache.txt")"
}

readme_block() {
    awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' "$source_folder/README.md"
}

word() { printf '%b' "$(printf '\\x%02x\\x%02x\\0\\0' $(($1 % 256)) $(($1 / 256)))"; }

# One sloping triangle over the origin, 4 high: (-4, 0, 4), (4, 0, 4) and (0, 4, -4).
write_glb() {
    local zero='\0\0\0\0' four='\0\0\x80\x40' minus_four='\0\0\x80\xc0'
    local json='{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36}]}'
    printf glTF && word 2 && word $((12 + 8 + 512 + 8 + 36))
    word 512 && printf 'JSON%-512s' "$json"
    word 36 && printf '%b' 'BIN\0' "$minus_four$zero$four" "$four$zero$four" "$zero$four$minus_four"
}

ReadmeRuns() {
    install_package
    write_glb | tee Oak.glb >Fox.glb
    readme_block toml >forest.toml
    awk 'BEGIN { print "ox,oy,oz,dx,dy,dz"; for (x = -100; x < 100; ++x) print x ",50,0,0,-1,0" }' >rays.csv

    # The README's command is the installed one, held to small pictures.
    mkdir -p build/bin
    cat >build/bin/tetray <<TEXT
#!/bin/sh
[ "\$1" != render ] || set -- "\$@" --size 32x18 --samples 1
exec "$prefix/bin/tetray" "\$@"
TEXT
    chmod +x build/bin/tetray
    grep '^    build/bin/tetray ' "$source_folder/README.md" >commands.sh
    bash -ex commands.sh
    [[ -s fox.png && -s frame_0001.png && -s frame_0240.png ]]
    (($(wc --lines <hits.csv) == 201 && $(grep --count --invert-match inf hits.csv) > 1))

    readme_block cpp >readme.cpp
    build_project "$here/readme" -DSNIPPET="$scratch/readme.cpp"
    project/readme
}

"$1"
