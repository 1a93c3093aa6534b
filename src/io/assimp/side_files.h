// The material libraries and textures that a model names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tetray/io.h"

namespace tetray::assimp {

class SideFiles {
public:
    /// `options` must outlive it.
    SideFiles(const std::filesystem::path& model, const LoadOptions& options);

    /// The file that `name` gives, from `base` within the model's folder. Exporters write paths from their
    /// own machines, so the bare file name is tried too, and any letter case. A URL is an error, and so is a
    /// file that is only found where the model may not read.
    std::optional<std::filesystem::path> find(std::string name, const std::filesystem::path& base = {}) const;

    /// The bytes of a file that `find` gave.
    std::string read(const std::filesystem::path& file);

    void warn(const std::string& message) const;

    /// The model, and all that were read.
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    std::filesystem::path folder_;
    const LoadOptions* options_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace tetray::assimp
