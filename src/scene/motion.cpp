#include "scene/motion.h"

#include "core/fail.h"

namespace tetray {

bool cage_pays(std::size_t copies, std::size_t triangles, std::size_t tetrahedra) {
    // Both are measured: see "When a cage pays" in docs/performance.md.
    constexpr std::size_t triangles_per_tetrahedron = 2;
    constexpr std::size_t least_saved_triangles = 8'000'000;
    const std::size_t cost = triangles_per_tetrahedron * tetrahedra;
    return triangles > cost && copies * (triangles - cost) >= least_saved_triangles;
}

Layout choose_layout(const AssetData& asset, const Motion& motion, std::size_t moving_copies) {
    const BakeOptions& options = asset.options();
    const auto in_cage = [&](const Need& need) { return Layout{Form::cage, asset.cage(need)}; };
    if (motion.given == Form::cage) return in_cage({});
    if (motion.given == Form::exact) {
        if (options.deform != Deform::cage) return {Form::exact};
        fail("{}: a mesh with given vertices must be deformed exactly, but deform = cage was asked for",
             asset.model().name);
    }
    if (!motion.is_animated())
        return options.deform == Deform::cage ? in_cage({.rig = asset.mesh().has_rig()})
                                              : Layout{Form::rigid};
    if (options.deform == Deform::exact) return {Form::exact};
    if (options.deform == Deform::cage || options.cage_resolution) return in_cage(motion.need());

    // Nothing is known of joints that the caller supplies, so no cage is sure to meet the tolerance.
    const std::size_t triangles = asset.model().mesh.triangles.size();
    if (motion.rig == RigSource::joints || !cage_pays(moving_copies, triangles, 0)) return {Form::exact};
    const Layout layout = in_cage(motion.need());
    return layout.cage != nullptr && cage_pays(moving_copies, triangles, layout.cage->tetrahedra.size())
               ? layout
               : Layout{Form::exact};
}

}  // namespace tetray
