// An asset's unchanging data on a scene's device. Each part goes there when it is first needed.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "bake/asset_data.h"
#include "bvh/refit.h"
#include "device/storage.h"
#include "trace/motion_view.h"
#include "trace/scene_view.h"

namespace tetray {

template <class LeafBounds>
void refit_on(const Backend& backend, Span<const NodeLinks> links, const Topology& topology,
              Span<NodeBounds> bounds, const LeafBounds& leaf_bounds) {
    refit(links, topology.level_starts, bounds, leaf_bounds,
          [&](const auto& level) { backend.for_each(level.size(), level); });
}

/// One baked form of an asset: a cage, or the tree over its mesh.
struct ResidentForm {
    const GeometryView* geometry = nullptr;
    const Topology* topology = nullptr;  ///< On the host.
    Span<const NodeLinks> links;
    Span<const Cluster> clusters;
    Span<const Vec3> rest_vertices;

    std::size_t tetrahedra = 0;
    Span<const Box> contents;
    GradientView gradients;
};

class ResidentAsset {
public:
    ResidentAsset(const Device& device, Asset asset);

    const Asset& asset() const { return asset_; }
    const RestView& rest() const { return rest_; }

    const ResidentForm& mesh();
    const ResidentForm& cage(const Resolution& resolution);
    const RigView& rig();

    /// The bounds of the mesh's tree at rest, which all rigid copies share.
    const NodeBounds* rigid_bounds();

    std::size_t bytes() const { return geometry_.bytes() + shading_bytes_in_use_; }
    std::size_t shading_bytes() const { return shading_.bytes() - shading_bytes_in_use_; }

private:
    AlphaView make_alpha();
    ResidentForm make_form(const Topology& topology, const std::vector<Cluster>& clusters, GeometryView view);

    Device device_;
    Asset asset_;
    Storage geometry_;
    Storage shading_;
    std::size_t shading_bytes_in_use_ = 0;  ///< What tracing or posing reads too.
    RestView rest_;
    AlphaView alpha_;
    std::optional<ResidentForm> mesh_;
    std::map<Resolution, ResidentForm> cages_;
    std::optional<RigView> rig_;
    const NodeBounds* rigid_bounds_ = nullptr;
};

}  // namespace tetray
