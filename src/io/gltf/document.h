// A glTF file's JSON, and the bytes that it refers to.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/json.h"
#include "tetray/io.h"

namespace tetray::gltf {

/// Buffers are read, and compressed views decoded, when they are first needed. Safe to use from many threads.
class Document {
public:
    /// `file` holds the bytes of a .gltf or .glb file in `folder`, and must outlive the document.
    Document(std::string_view file, std::filesystem::path folder, const LoadOptions& options);

    Json operator[](std::string_view key) const { return Json(tree_)[key]; }

    /// The bytes of the buffer view that `reference` gives the index of.
    std::string_view buffer_view(const Json& reference) const;

    std::string read(const Json& uri) const;

private:
    class LazyBytes {
    public:
        template <class Make>
        std::string_view get(const Make& make) {
            const std::scoped_lock lock(mutex_);
            if (!bytes_) bytes_ = make();
            return *bytes_;
        }

    private:
        std::mutex mutex_;
        std::optional<std::string> bytes_;
    };

    std::string_view buffer(const Json& reference) const;
    /// The bytes that an object's `buffer`, `byteOffset` and `byteLength` select.
    std::string_view slice(const Json& range) const;

    std::filesystem::path folder_;
    LoadOptions options_;
    JsonTree tree_;
    std::optional<std::string_view> binary_chunk_;
    mutable std::vector<LazyBytes> buffers_;
    mutable std::vector<LazyBytes> decoded_views_;
};

}  // namespace tetray::gltf
