#pragma once

#include "io/files.h"

namespace tetray::baked {

inline bool is_baked_file(const std::filesystem::path& path) {
    return lower_case_extension(path) == ".tetray";
}

}  // namespace tetray::baked
