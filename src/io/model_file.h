// One model file, in any format.
#pragma once

#include <filesystem>
#include <vector>

#include "tetray/io.h"

namespace tetray {

enum class Purpose : std::uint8_t {
    model,
    first_frame,  ///< Vertices are not welded, so their order does not depend on their values.
    later_frame,  ///< Likewise, and materials may be left out.
};

/// Faces as the file lists them. Unlike their triangles, they do not depend on where the vertices are.
struct FileTopology {
    std::size_t vertex_count = 0;
    std::size_t triangle_count = 0;
    std::vector<std::uint32_t> faces;  ///< For each, the number of its corners, then their vertices.

    void add_face(Span<const std::uint32_t> corners) {
        if (corners.size() < 3) return;
        triangle_count += corners.size() - 2;
        faces.push_back(corners.size());
        faces.insert(faces.end(), corners.begin(), corners.end());
    }

    friend bool operator==(const FileTopology&, const FileTopology&) = default;
};

struct ModelFile {
    Model model;
    FileTopology topology;  ///< Only for a frame.
};

/// Chooses the reader by the extension. An error starts with the path.
ModelFile read_model_file(const std::filesystem::path& path, const LoadOptions& options, Purpose purpose);

}  // namespace tetray
