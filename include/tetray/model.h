// A model as a file or a program describes it: plain data, checked when it is baked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tetray/material.h"
#include "tetray/math.h"
#include "tetray/rig.h"

namespace tetray {

/// The most triangles, and the most vertices, in one model. Copies of it do not count.
inline constexpr std::size_t max_model_size = 100'000'000;

/// Three vertex indices, counter-clockwise when seen from the front.
using Triangle = std::array<std::uint32_t, 3>;

/// Only `positions` and `triangles` are required. Each other array is empty or complete.
struct Mesh {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::vector<Vec3> normals;  ///< Per vertex. Triangles whose normals are zero or absent are shaded flat.
    std::vector<Vec2> uvs;      ///< Per vertex.
    std::vector<Vec4> colors;   ///< Per vertex: linear red, green, blue and alpha.
    std::vector<std::uint32_t> materials;  ///< Per triangle, into `Model::materials`. If absent, all are 0.
};

struct Model {
    std::string name;  ///< Starts every message about the model.
    Mesh mesh;
    std::vector<Material> materials;  ///< If empty, baking adds a default one.
    std::vector<Image> images;
    Rig rig;
    std::vector<Clip> clips;
    std::vector<std::filesystem::path>
        files;  ///< The file that it was loaded from, and those that file names.
    /// Every position of the model, at rest, posed or in a frame, is relative to this point: its true place
    /// is `origin` plus the position. It keeps a model in map coordinates precise.
    Vec3d origin{0, 0, 0};
};

}  // namespace tetray
