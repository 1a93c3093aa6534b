// Baking: from a model to something that scenes can hold many copies of.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "tetray/model.h"

namespace tetray {

/// How the copies of an asset are bent.
enum class Deform : std::uint8_t {
    /// Through a cage where one meets the tolerance and is cheaper for the number of copies that move;
    /// otherwise exactly. Still copies are rigid.
    automatic,
    /// Always through a cage: a copy costs only the cage's vertices.
    cage,
    /// Every vertex of every copy is moved, and the copy's tree refitted.
    exact,
};

/// How a cage's vertices follow joints, morph targets and frames.
enum class CageWeights : std::uint8_t {
    fitted,          ///< By least squares, over the whole surface.
    nearest_vertex,  ///< Each as the nearest vertex of the mesh does. This is the published method.
};

inline constexpr int max_cage_resolution = 128;

/// Fitting gives up beyond this many.
inline constexpr std::size_t max_fitted_tetrahedra = 50'000;

/// A smooth map of the model's space, in each of the poses that a cage should follow.
struct Deformation {
    /// It is called from many threads, for as long as the asset lives.
    std::function<Vec3(std::size_t pose, Vec3 rest_point)> move;
    std::size_t pose_count = 0;
};

struct BakeOptions {
    Deform deform = Deform::automatic;
    /// How far a cage may leave the surface from where it belongs, as a fraction of the rest bounding
    /// diagonal.
    float tolerance = 0.005F;
    /// Cells along x, y and z, from 1 to `max_cage_resolution`. If given, moving copies go through this
    /// lattice, whatever its error.
    std::optional<std::array<int, 3>> cage_resolution;
    /// `nearest_vertex` needs `cage_resolution`.
    CageWeights weights = CageWeights::fitted;
    /// If given, `Asset::cage_vertices` is fitted to it.
    Deformation deformation;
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

    /// The asset with one more clip, after its others. A cage that has been fitted is measured over the new
    /// clip, and fitted anew only if it errs by more than the tolerance there.
    Asset with_clip(Clip clip) const;

    /// The library's own view of the asset; equal for two handles to one bake.
    const AssetData& data() const { return *data_; }

private:
    std::shared_ptr<const AssetData> data_;
};

/// Checks the model and prepares it for tracing, in parallel. A cage or tree that depends on how the
/// copies will move is built when that is known.
Asset bake(Model model, const BakeOptions& options = {});

}  // namespace tetray
