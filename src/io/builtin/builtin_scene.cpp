#include <fmt/ranges.h>

#include "core/fail.h"
#include "io/builtin/meadow.h"

namespace tetray {

std::vector<std::string> builtin_scene_names() {
    return {"meadow"};
}

SceneDescription builtin_scene(std::string_view name) {
    if (name == "meadow") return golden_meadow();
    fail("there is no built-in scene \"{}\", only: {}", name, fmt::join(builtin_scene_names(), ", "));
}

}  // namespace tetray
