#pragma once

#include <filesystem>
#include <string>

#include "io/gltf/json.h"
#include "tetray/io.h"

namespace tetray::gltf {

/// The bytes in a data URI, or in the file that a URI names relative to `folder`. A URL is an error.
std::string read_uri(const Json& uri, const std::filesystem::path& folder, const LoadOptions& options);

/// The file that a URI would name, read or not; empty for a data URI or a URL.
std::filesystem::path named_file(const Json& uri, const std::filesystem::path& folder);

}  // namespace tetray::gltf
