// The C API (C99), in the shared library tetray::c. Each name is that of the C++ API, whose headers give the
// rules in full. These hold for every function:
//
// Errors    A function that can fail returns a `TetrayStatus`, and `tetray_last_error` then says why. No
//           exception escapes. A pointer may be null only where that is stated, or where its count is 0.
// Handles   Each handle that a function gives is yours, to pass to `tetray_release` in any order. A null or
//           released handle, or one of another kind, is an error. A call that fails gives a null handle.
// Arrays    They are read before the call returns. Those of edits and queries may lie in the memory of the
//           scene's device, where they are used in place.
// Options   Start from the struct's `tetray_default_` function. A null pointer to options means the defaults.
// Growth    A struct never changes its size or moves a field within one shared library version. New fields
//           take the place of `reserved`, which callers leave as the default function set it.
// Threads   Many threads may query one scene, while one edits and commits. Do not release a handle while
//           another thread uses it.
#pragma once

#include "tetray/c/base.h"
#include "tetray/c/device.h"
#include "tetray/c/files.h"
#include "tetray/c/model.h"
#include "tetray/c/queries.h"
#include "tetray/c/render.h"
#include "tetray/c/scene.h"
#include "tetray/c/sensors.h"
