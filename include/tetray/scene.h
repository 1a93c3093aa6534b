// Edit, commit, query.
#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <memory>
#include <vector>

#include "tetray/commit.h"
#include "tetray/copies.h"
#include "tetray/queries.h"

namespace tetray {

/// The most copies in one scene, and the most keys of their transforms.
inline constexpr std::size_t max_instances = 200'000'000;

/// Copies of assets on one device.
///
/// One thread at a time may edit and commit; others may query or take snapshots meanwhile. A query on the
/// scene itself sees the last commit that was started, and is an error on uncommitted edits.
class Scene final : public Queries {
public:
    explicit Scene(const Device& device = Device());

    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    Scene(Scene&&) noexcept = default;
    Scene& operator=(Scene&&) noexcept = default;
    ~Scene() = default;

    const Device& device() const;

    /// Transforms and precise rays are in the world. Every other position, going in or coming out, is
    /// relative to this, and within 8,000 units of it is held to 0.0005. It is zero unless it was set, or
    /// before the first commit one call placed all copies far away, by a `PreciseTransform` or
    /// `Model::origin`.
    Vec3d origin() const;
    /// Copies stay where they are in the world.
    void set_origin(Vec3d origin);

    /// Adds one copy of the asset for each object-to-world transform.
    Copies add(const Asset& asset, Span<const Transform> transforms);
    Copies add(const Asset& asset, Span<const PreciseTransform> transforms);
    Copies add(const Asset& asset, const Transform& transform = {}) {
        return add(asset, Span<const Transform>(&transform, 1));
    }

    /// What each `add` returned, in order. A stale handle keeps its place until a later `add` takes it.
    std::vector<Copies> copies() const;

    /// For `Copies::set_materials`. It has no texture, since those belong to models.
    std::uint32_t add_material(const Material& material);

    /// Poses and refits what was edited, and updates the tree over copies.
    CommitStats commit(const CommitOptions& options = {});

    /// Commits on another thread, into a second frame. Edits, commits and queries on the scene wait for it;
    /// snapshots do not. If it fails, the future holds the error and the edits stay uncommitted.
    std::shared_future<CommitStats> commit_async(const CommitOptions& options = {});

    /// The newest finished frame, whatever has been edited since. It waits only for a `commit` that is
    /// overwriting that frame.
    Snapshot snapshot() const;

private:
    const std::shared_ptr<const SceneFrame>& frame(std::shared_ptr<const SceneFrame>& holder) const override;

    std::shared_ptr<SceneState> state_;
};

}  // namespace tetray
