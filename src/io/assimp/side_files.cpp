#include "io/assimp/side_files.h"

#include <algorithm>

#include "core/fail.h"
#include "io/files.h"
#include "io/named_files.h"

namespace tetray::assimp {
namespace {

namespace fs = std::filesystem;

/// Where a part of `route` is absent, takes the first in its folder that differs only in letter case.
fs::path follow_in_any_case(fs::path start, const fs::path& route) {
    std::error_code ignored;
    for (const fs::path& part : route) {
        fs::path next = start / part;
        if (!fs::exists(next, ignored)) {
            std::vector<fs::path> matches;
            for (const auto& entry : fs::directory_iterator(start, ignored)) {
                if (lower_case(entry.path().filename().string()) == lower_case(part.string()))
                    matches.push_back(entry);
            }
            if (matches.empty()) return {};
            next = std::ranges::min(matches);
        }
        start = next;
    }
    return start;
}

}  // namespace

SideFiles::SideFiles(const fs::path& model, const LoadOptions& options)
    : folder_(fs::absolute(model).parent_path()), options_(&options), files_{model} {}

std::optional<fs::path> SideFiles::find(std::string name, const fs::path& base) const {
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"'))
        name = name.substr(1, name.size() - 2);
    // One letter before a colon is a drive.
    if (scheme_of(name).size() > 1) fail("it names {:?}, but only paths are read, never URLs", name);
    std::ranges::replace(name, '\\', '/');

    const fs::path bare = fs::path(name).filename();
    const fs::path whole = name.starts_with("//") ? bare : fs::path(name);  // That would be another host.
    bool is_outside = false;
    for (const fs::path& route : {base / whole, whole, base / bare, bare, "textures" / bare}) {
        fs::path file = follow_in_any_case(folder_, route);
        std::error_code ignored;
        if (!fs::is_regular_file(file, ignored)) continue;
        if (may_read(file, folder_, *options_)) return file;
        is_outside = true;
    }
    if (is_outside) fail("it names {:?}, {}", name, outside_complaint);
    return std::nullopt;
}

std::string SideFiles::read(const fs::path& file) {
    if (std::ranges::count(files_, file) == 0) files_.push_back(file);
    return read_file(file);
}

void SideFiles::warn(const std::string& message) const {
    const std::string line = fmt::format("{}: {}", files_.front().string(), message);
    if (options_->warn) return options_->warn(line);
    fmt::print(stderr, "warning: {}\n", line);
}

}  // namespace tetray::assimp
