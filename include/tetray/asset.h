// Baking: from a model to something that scenes can hold many copies of.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "tetray/model.h"

namespace tetray {

/// How the copies of an asset are bent.
enum class Deform : std::uint8_t {
    /// Wind goes through a cage if one meets the tolerance. Clips are exact, and still copies rigid.
    automatic,
    /// Always through a cage: a copy costs only the cage's vertices. Clips cannot be played.
    cage,
    /// Every vertex of every copy is moved, and the copy's tree refitted.
    exact,
};

inline constexpr int max_cage_resolution = 128;

struct BakeOptions {
    Deform deform = Deform::automatic;
    /// How far a cage may leave the surface from where the wind would put it, as a fraction of the rest
    /// bounding diagonal.
    float tolerance = 0.005F;
    /// Cells along x, y and z, from 1 to `max_cage_resolution`. If given, it overrides `tolerance`.
    std::optional<std::array<int, 3>> cage_resolution;
    /// Whether rays pass through the transparent parts of alpha-masked materials.
    bool alpha = true;
};

/// Four cage vertex indices, ascending.
using Tetrahedron = std::array<std::uint32_t, 4>;

class AssetData;

/// A baked model: immutable, cheap to copy, tied to no device, and safe to use from many threads.
class Asset {
public:
    explicit Asset(std::shared_ptr<const AssetData> data) : data_(std::move(data)) {}

    const Model& model() const;
    const BakeOptions& options() const;

    /// The mesh's vertices in the default pose of its rig, and the box around its triangles there.
    Span<const Vec3> rest_positions() const;
    Box rest_bounds() const;

    /// The cage that `Copies::set_cage_vertices` moves, at rest. Throws under `Deform::exact`.
    Span<const Vec3> cage_vertices() const;
    Span<const Tetrahedron> cage_tetrahedra() const;

    /// The library's own view of the asset; equal for two handles to one bake.
    const AssetData& data() const { return *data_; }

private:
    std::shared_ptr<const AssetData> data_;
};

/// Checks the model and prepares it for tracing, in parallel. Under `Deform::automatic` the cage or the tree
/// is built by the first commit that needs it.
Asset bake(Model model, const BakeOptions& options = {});

}  // namespace tetray
