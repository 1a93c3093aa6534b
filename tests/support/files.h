#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <string>
#include <string_view>

namespace tetray::test {

/// The folder of public models that `TETRAY_TEST_ASSETS` names. Tests over them skip without it.
inline std::optional<std::filesystem::path> public_assets() {
    const char* folder = std::getenv("TETRAY_TEST_ASSETS");
    if (folder == nullptr || *folder == '\0') return std::nullopt;
    return folder;
}

/// A new, empty folder, removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directory(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

    std::filesystem::path write(const std::string& name, std::string_view bytes) const {
        std::filesystem::remove(path_ / name);  // Truncating a file can wait for the disk.
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("tetray-test-" + std::to_string(std::random_device()()));
};

}  // namespace tetray::test
