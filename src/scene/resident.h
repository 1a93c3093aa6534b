// An asset's unchanging data on a scene's device. Each part goes there when it is first needed.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "bake/details.h"
#include "bvh/refit.h"
#include "device/storage.h"
#include "trace/motion_view.h"
#include "trace/scene_view.h"

namespace tetray {

template <class LeafBounds>
void refit_on(const Backend& backend, const Forest& forest, Selection copies, const Topology& topology,
              const LeafBounds& leaf_bounds) {
    refit(forest, copies, topology.level_starts, leaf_bounds,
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
    BindingView binding;

    mutable float cost_at_rest = 0;  ///< See `MeasureTrees`; 0 until that is needed.
};

class ResidentAsset {
public:
    /// `asset` must outlive it. A simplified mesh has `origins`.
    ResidentAsset(const Device& device, const AssetData& asset,
                  const std::vector<SourcePoint>* origins = nullptr);

    const std::string& name() const { return asset_.model().name; }
    const RestView& rest() const { return rest_; }

    const ResidentForm& mesh();
    const ResidentForm& cage(const Cage& cage);
    const ClipView& clips();
    /// A cage needs the mesh's rig only for shading.
    const RigView& rig(bool poses_mesh);

    /// This asset, or a simplified one that it then keeps.
    ResidentAsset& at(const Level& level);

    /// The bounds of the mesh's tree at rest, which all rigid copies share.
    NodeBounds* rigid_bounds();

    /// A copy on the device that lasts as long as this.
    template <class T>
    const T* keep(const T& value) {
        return geometry_.upload(Span<const T>(&value, 1)).data();
    }

    /// With the simplified assets.
    std::size_t bytes() const;
    std::size_t shading_bytes() const;

private:
    AlphaView make_alpha();
    ResidentForm make_form(const Topology& topology, const std::vector<Cluster>& clusters, GeometryView view);

    Device device_;
    const AssetData& asset_;
    Storage geometry_;
    Storage shading_;
    std::size_t shading_bytes_in_use_ = 0;  ///< What tracing or posing reads too.
    RestView rest_;
    AlphaView alpha_;
    const SourcePoint* origins_ = nullptr;
    std::optional<ResidentForm> mesh_;
    std::map<const Cage*, ResidentForm> cages_;
    std::optional<ClipView> clips_;
    std::optional<RigView> rig_;
    std::size_t unused_rig_bytes_ = 0;
    std::map<const AssetData*, std::unique_ptr<ResidentAsset>> simplified_;
    NodeBounds* rigid_bounds_ = nullptr;
};

}  // namespace tetray
