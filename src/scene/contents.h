// What a scene holds, as edits have left it. Frames catch up with it at commits.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "scene/placement_stages.h"
#include "scene/run.h"
#include "scene/scene_asset.h"

namespace tetray {

struct Changes {
    IdSet records, boxes, poses;  ///< Of copies. One with a new record gets a new box too.
    IdSet runs;

    void add(Changes& other) {
        records.add(other.records);
        boxes.add(other.boxes);
        poses.add(other.poses);
        runs.add(other.runs);
    }
};

/// The copies from one `Scene::add`.
struct Group {
    std::uint64_t serial = 0;  ///< 0 in an unused slot.
    IdRange ids;
    std::uint32_t live = 0;
    std::uint32_t only_run = no_id;  ///< Until some of its copies are set apart.
    IdRange keys;  ///< Where all its copies' keys lie, if one edit gave them; otherwise empty.
};

/// Each edit checks all that it is given before it changes anything.
class Contents {
public:
    using Name = Copies::Name;

    explicit Contents(const Device& device);

    // In contents.cpp: which copies there are, and of what.
    Name add(const Asset& asset, const GivenTransforms& transforms);
    void remove(const Name& name);
    void set_asset(const Name& name, const Asset& asset);
    std::uint32_t add_material(const Material& material);
    std::vector<Name> names() const;

    bool is_stale(const Name& name);
    void check_live(const Name& name);
    /// The runs that hold the copies, in the order of their first ones. Throws for a stale name.
    std::vector<std::uint32_t> runs_of(const Name& name);
    const Run& first_run_of(const Name& name) { return runs_[runs_of(name).front()]; }
    /// A run's own copies within a range.
    std::vector<IdRange> copies_of(std::uint32_t run, IdRange range);

    // In placement_edits.cpp.
    void set_origin(Vec3d origin);
    void set_transforms(const Name& name, const GivenTransforms& transforms, std::uint32_t keys);
    void set_field(const Name& name, Field field, Span<const std::uint32_t> values, const char* what);
    void set_materials(const Name& name, Span<const std::uint32_t> materials);

    // In motion_edits.cpp.
    void set_wind(const Name& name, const Wind& wind, double time);
    void set_clip(const Name& name, std::size_t clip, Span<const double> times);
    void set_clips(const Name& name, Span<const Playback> playbacks, double time);
    void set_joints(const Name& name, Span<const Transform> joints, Span<const float> morph_weights,
                    std::uint32_t keys);
    void set_vertices(const Name& name, Form form, Span<const Vec3> vertices, std::uint32_t keys);
    void set_still(const Name& name);
    Stance stance_of(std::uint32_t run, IdRange range, Vec3 up, Stance known = {});

    /// Finishes what edits leave to a commit, and returns what has changed since the last call.
    Changes take_changes();

    const Device& device() const { return device_; }
    Vec3d origin() const { return origin_; }
    /// Above every instance number that has been used.
    std::uint32_t size() const { return fields_.front().size(); }
    const Slots<Run>& runs() const { return runs_; }
    const Slots<std::shared_ptr<SceneAsset>>& assets() const { return assets_; }
    SceneAsset& asset_of(const Run& run) const { return *assets_[run.asset]; }
    const std::vector<Material>& materials() const { return materials_; }
    /// Of full detail, as the next commit will find it.
    Layout layout_of(const Run& run) const;

    Column<std::uint32_t>& field(Field which) { return fields_[static_cast<int>(which)]; }
    /// For a frame of this duration.
    PlacementsView placements_on_host(double duration);
    PlacementsView placements_on_device(double duration);
    std::uint32_t key_count() const { return key_ids_.end(); }

    std::size_t live_copies() const { return live_copies_; }
    std::size_t triangles() const { return triangles_; }
    std::size_t bytes() const;

private:
    const Backend& backend() const { return device_.backend(); }
    const std::string& name_of(std::uint32_t run) const { return asset_of(runs_[run]).asset.model().name; }
    void check_count(const Name& name, std::size_t given, std::size_t per_copy, const char* what);

    /// The name's copies that are not removed. Throws for a stale name.
    std::vector<IdRange> copies_of(const Name& name);
    /// The same for a write from device memory.
    Ownership ownership_of(const Name& name);
    void fill(Field which, IdRange range, std::uint32_t value);

    std::uint32_t slot_of(const Asset& asset);
    /// Makes a change to a run, and keeps the totals right. A run that is left without copies goes.
    template <class Change>
    void change_run(std::uint32_t run, const Change& change);
    void count_run(std::uint32_t index, int sign);
    void release_unused(std::uint32_t index, std::uint32_t former_asset);
    /// The run itself if all its copies lie in the name's range, or else a new one for those that do.
    std::uint32_t set_apart(std::uint32_t run, const Name& name);

    /// Returns whether there were any.
    bool drop_keys(Group& group, IdRange range);
    /// Moves an origin that nothing relies on yet to the copies that were just placed, if there are no
    /// others.
    void choose_origin(IdRange placed);
    void follow_moves(const Name& name, bool concerns_keys);
    /// Gives each of the name's runs the motion `motion_of(run)`, and then calls `write(run, range)`.
    template <class MotionOf, class Write>
    void move(const Name& name, bool is_per_copy, const MotionOf& motion_of, const Write& write);
    const Asset& only_asset_of(const Name& name, const char* what);
    void aim_wind(std::uint32_t index, Run& run);

    Device device_;
    Vec3d origin_{0, 0, 0};
    bool has_chosen_origin_ = false;
    std::uint64_t last_serial_ = 0;

    Slots<Group> groups_;
    Slots<Run> runs_;
    Slots<std::shared_ptr<SceneAsset>> assets_;
    std::map<const AssetData*, std::uint32_t> asset_slots_;
    std::vector<Material> materials_;

    IdPool instance_ids_, key_ids_;
    std::vector<Column<std::uint32_t>> fields_;
    Transforms transforms_, keys_;

    Changes changes_;
    std::set<std::uint32_t> recounted_assets_;
    std::size_t live_copies_ = 0, triangles_ = 0, input_bytes_ = 0;
};

template <class Change>
void Contents::change_run(std::uint32_t run, const Change& change) {
    const std::uint32_t asset = runs_[run].asset;
    count_run(run, -1);
    try {
        change(runs_[run]);
    } catch (...) {
        count_run(run, 1);
        throw;
    }
    count_run(run, 1);
    release_unused(run, asset);
}

}  // namespace tetray
