"""relax_libstdcxx.py SOURCE TARGET: lets a library that gcc 14 built load with an older libstdc++.

All that such a library takes from the new one is `__cxa_call_terminate`, which ends the process when a
`noexcept` function throws. TARGET calls `std::terminate` in its place. It is not written if there is no need.
"""

import sys
from pathlib import Path

# Each version is named by a string, and by the ELF hash of that string.
CHANGES = [
    (b"\0__cxa_call_terminate\0", b"\0_ZSt9terminatev\0"),
    (b"\0CXXABI_1.3.15\0", b"\0GLIBCXX_3.4\0"),
    ((0x0AFD17F5).to_bytes(4, "little"), (0x08922974).to_bytes(4, "little")),
]

source, target = (Path(each).resolve() for each in sys.argv[1:])
library = source.read_bytes()
if all(old in library for old, _ in CHANGES):
    for old, new in CHANGES:
        library = library.replace(old, new.ljust(len(old), b"\0"), 1)
    # The old file may be a hard link into a package cache.
    target.unlink(missing_ok=True)
    target.write_bytes(library)
    target.chmod(0o755)
