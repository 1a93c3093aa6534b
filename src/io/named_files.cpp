#include "io/named_files.h"

#include "core/fail.h"

namespace tetray {

std::string_view scheme_of(std::string_view text) {
    const std::size_t end =
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.");
    return end != std::string_view::npos && text[end] == ':' ? text.substr(0, end) : "";
}

bool may_read(const std::filesystem::path& file, const std::filesystem::path& folder,
              const LoadOptions& options) {
    if (options.allow_outside_files) return true;
    std::error_code error;
    const std::filesystem::path route = std::filesystem::relative(file, folder, error);
    if (error) fail("{}: cannot read: {}", file.string(), error.message());
    return !route.empty() && *route.begin() != "..";
}

}  // namespace tetray
