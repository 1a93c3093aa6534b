// Which files a model may name, whatever its format.
#pragma once

#include <filesystem>
#include <string_view>

#include "tetray/io.h"

namespace tetray {

/// What stands before the colon of a URL; empty for a path.
std::string_view scheme_of(std::string_view text);

/// Whether a model in `folder` may read `file`. Follows links, which could otherwise lead out of the folder.
bool may_read(const std::filesystem::path& file, const std::filesystem::path& folder,
              const LoadOptions& options);

/// Follows the name of a file that `may_read` refuses.
inline constexpr std::string_view outside_complaint =
    "which is outside the model's folder, and outside files are not allowed";

}  // namespace tetray
