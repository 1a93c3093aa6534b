// The file's nodes, in their default pose.
#pragma once

#include <glm/mat4x4.hpp>
#include <optional>
#include <vector>

#include "io/gltf/document.h"

namespace tetray::gltf {

struct FileNode {
    Json json;
    Node local;  ///< Its parent is an index in the file.
    std::vector<std::uint32_t> children;
    glm::dmat4 world{1};
    bool moves = false;  ///< Whether a clip moves it or a node above it.
};

struct Hierarchy {
    std::vector<FileNode> nodes;
    std::vector<std::uint32_t> scene;  ///< The nodes of the default scene, depth first.
};

/// Checks that the nodes form trees.
Hierarchy read_hierarchy(const Document& document);

/// Scales, rotates, then translates. A zero `rotation` gives NaN.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale);

}  // namespace tetray::gltf
