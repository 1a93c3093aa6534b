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
    glm::dmat4 exact_local{1};
    glm::dmat4 world{1};
    bool moves = false;  ///< Whether a clip moves it or a node above it.
    bool turns = false;  ///< Whether a clip sets its own rotation or scale.

    // What `recenter` did to `local`.
    glm::dvec3 pivot{0};  ///< The point of its space in the file that is now the zero of its space.
    glm::dvec3 translation_shift{0};  ///< Added to its translation, and so to be added to that one's keys.
};

struct Hierarchy {
    std::vector<FileNode> nodes;
    std::vector<std::uint32_t> scene;          ///< The nodes of the default scene, depth first.
    std::vector<std::uint32_t> parents_first;  ///< All nodes.
};

/// Checks that the nodes form trees.
Hierarchy read_hierarchy(const Document& document);

/// Scales, rotates, then translates. A zero `rotation` gives NaN.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale);

}  // namespace tetray::gltf
