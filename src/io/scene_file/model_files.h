#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "io/sequence.h"
#include "tetray/scene_description.h"

namespace tetray {

/// An object without copies: the model of a file, and the options and bakes if the file holds any.
ObjectDescription load_object(const std::filesystem::path& path, const LoadOptions& options);

/// The models of one scene file. Each file is read once, however its path is spelled.
class ModelFiles {
public:
    /// Relative paths start from `folder`.
    ModelFiles(std::filesystem::path folder, LoadOptions options)
        : folder_(std::move(folder)), options_(std::move(options)) {}

    /// Only a numbered sequence can have a rate.
    const ObjectDescription& get(const std::filesystem::path& path, std::optional<double> frames_per_second) {
        if (frames_per_second && !is_sequence(folder_ / path)) {
            fail("fps is for a numbered sequence, such as walk_####.obj, but the model is {}", path.string());
        }
        LoadOptions options = options_;
        options.frames_per_second = frames_per_second.value_or(options.frames_per_second);
        std::error_code ignored;  // A path that does not resolve fails in `load`, which says why.
        ObjectDescription& object =
            models_[{std::filesystem::weakly_canonical(folder_ / path, ignored), options.frames_per_second}];
        if (!object.model) object = load_object(folder_ / path, options);
        return object;
    }

    std::vector<std::filesystem::path> paths() const {
        std::vector<std::filesystem::path> read;
        for (const auto& [key, object] : models_)
            read.insert(read.end(), object.model->files.begin(), object.model->files.end());
        return read;
    }

private:
    std::filesystem::path folder_;
    LoadOptions options_;
    std::map<std::pair<std::filesystem::path, double>, ObjectDescription> models_;
};

}  // namespace tetray
