#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "tetray/io.h"

namespace tetray {

/// The models of one scene file. Each file is read once, however its path is spelled.
class ModelFiles {
public:
    /// Relative paths start from `folder`.
    ModelFiles(std::filesystem::path folder, const LoadOptions& options)
        : folder_(std::move(folder)), options_(options) {}

    std::shared_ptr<const Model> get(const std::filesystem::path& path) {
        std::error_code ignored;  // A path that does not resolve fails in `load`, which says why.
        auto& model = models_[std::filesystem::canonical(folder_ / path, ignored)];
        if (!model) model = std::make_shared<const Model>(load(folder_ / path, options_));
        return model;
    }

    std::vector<std::filesystem::path> paths() const {
        std::vector<std::filesystem::path> read;
        for (const auto& [path, model] : models_)
            read.insert(read.end(), model->files.begin(), model->files.end());
        return read;
    }

private:
    std::filesystem::path folder_;
    LoadOptions options_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
};

}  // namespace tetray
