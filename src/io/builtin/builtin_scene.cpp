#include <fmt/ranges.h>

#include "core/fail.h"
#include "io/builtin/crowd.h"
#include "io/builtin/meadow.h"

namespace tetray {

std::vector<std::string> builtin_scene_names() {
    return {"meadow", "creatures"};
}

SceneDescription builtin_scene(std::string_view name) {
    if (name == "meadow") return golden_meadow();
    if (name == "creatures") return creatures_scene();
    fail("there is no built-in scene \"{}\", only: {}", name, fmt::join(builtin_scene_names(), ", "));
}

}  // namespace tetray
