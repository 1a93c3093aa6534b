#include "io/files.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <random>
#include <system_error>

#include "core/fail.h"

namespace tetray {
namespace {

std::string last_system_error() {
    return std::generic_category().message(errno);
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
    std::error_code error;
    const auto size = std::filesystem::file_size(path, error);
    if (error) fail("{}: cannot read: {}", path.string(), error.message());
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        fail("{}: cannot read: {}", path.string(), last_system_error());
    }
    return bytes;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

std::string lower_case_extension(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

void check_writable(const std::filesystem::path& path) {
    const OutputFile trial(path);
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
    // Renaming over a folder fails late, and renaming over a device or a pipe would destroy it.
    std::error_code error;
    const auto status = std::filesystem::status(path_, error);
    if (std::filesystem::exists(status)) {
        if (!std::filesystem::is_regular_file(status)) fail("{}: cannot write: not a file", path_.string());
        if (std::filesystem::is_symlink(path_)) path_ = std::filesystem::canonical(path_);
    }
    partial_path_ = path_.parent_path() / fmt::format(".tetray-{:08x}.partial", std::random_device()());
    stream_.open(partial_path_, std::ios::binary);
    if (!stream_) fail("{}: cannot write: {}", path_.string(), last_system_error());
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    std::filesystem::remove(partial_path_, ignored);
}

void OutputFile::finish() {
    stream_.close();
    if (!stream_) fail("{}: cannot write: {}", path_.string(), last_system_error());
    std::error_code error;
    std::filesystem::rename(partial_path_, path_, error);
    if (error) fail("{}: cannot write: {}", path_.string(), error.message());
}

}  // namespace tetray
