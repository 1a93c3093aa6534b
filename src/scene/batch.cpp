#include "scene/batch.h"

#include <algorithm>

#include "scene/detail.h"

namespace tetray {

Batch::Batch(Device device, Asset asset, ResidentAsset& resident, std::uint32_t first_instance,
             std::uint32_t size)
    : device_(std::move(device)),
      asset_(std::move(asset)),
      resident_(&resident),
      first_instance_(first_instance),
      size_(size),
      sway_storage_(device_),
      seat_storage_(device_),
      levels_(1, PosedLevel(device_)) {}

void Batch::set_motion(const Motion& motion, std::optional<std::uint32_t> plays_per_copy) {
    // Whether a cage pays is left to the commit. Whether one that was asked for can be had shows now.
    device_.backend().on_host([&] { choose_layout(asset_.data(), motion, 0); });
    if (plays_per_copy && (!rig_poses_ || rig_poses_->plays_per_copy() != *plays_per_copy)) {
        rig_poses_ = RigPoses(device_, asset_.data().mesh(), size_, *plays_per_copy);
        has_new_views_ = true;
    }
    if (motion.rig == RigSource::none) rig_poses_.reset();
    has_new_views_ |= motion.wind.has_value() != motion_.wind.has_value() || motion.rig != motion_.rig ||
                      motion.given != motion_.given;
    resident_->moving_copies += motion.is_animated() ? size_ : 0;
    resident_->moving_copies -= motion_.is_animated() ? size_ : 0;
    motion_ = motion;
    needs_pose_ = true;
}

void Batch::set_given_vertices(Form form, Span<const Vec3> vertices) {
    const Motion motion{.given = form};
    seat_at_full_detail(choose_layout(asset_.data(), motion, 0));
    if (size_ != 0) device_.copy(levels_.front().vertices().data(), vertices.data(), vertices.size_bytes());
    set_motion(motion);
}

void Batch::seat_at_full_detail(const Layout& layout) {
    if (levels_.front().seat(*resident_, layout, size_, {}) || !seats_.empty())
        needs_pose_ = has_new_views_ = true;
    levels_.resize(1, PosedLevel(device_));
    seats_.clear();
}

void Batch::seat_by_distance(const Layout& layout, const Viewpoint& viewpoint,
                             Span<const Transform> transforms) {
    const Ladder& ladder = asset_.data().details().ladder(motion_.need(), layout.form);
    // Full detail and a level each lie within their own error of the exact surface.
    const float full_error = layout.cage != nullptr ? layout.cage->max_error : 0;
    std::vector<Seat> seats(size_);
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size_, 1024), [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) {
            const float allowed = unseen_distance(viewpoint, ladder.reach, transforms[i]) - full_error;
            seats[i].level = std::ranges::count_if(
                ladder.levels, [&](const Level& level) { return level.error <= allowed; });
        }
    });

    // A level whose cage is declined passes its copies on to the next finer one.
    std::vector<std::vector<std::uint32_t>> members(ladder.levels.size() + 1);
    for (std::uint32_t i = 0; i < size_; ++i) members[seats[i].level].push_back(i);
    std::vector<Layout> layouts(members.size(), layout);
    for (std::size_t level = members.size() - 1; level > 0 && layout.form == Form::cage; --level) {
        if (members[level].empty()) continue;
        layouts[level].cage = ladder.levels[level - 1].asset->cage(ladder.levels[level - 1].need);
        if (layouts[level].cage == nullptr)
            std::ranges::copy(std::exchange(members[level], {}), std::back_inserter(members[level - 1]));
    }
    has_new_views_ |= levels_.size() != members.size() || seats_.empty();
    levels_.resize(members.size(), PosedLevel(device_));
    for (std::uint32_t level = 0; level < members.size(); ++level) {
        for (std::uint32_t place = 0; place < members[level].size(); ++place)
            seats[members[level][place]] = {level, place};
        ResidentAsset& resident =
            level == 0 || members[level].empty() ? *resident_ : resident_->at(ladder.levels[level - 1]);
        if (levels_[level].seat(resident, layouts[level], members[level].size(), members[level]))
            needs_pose_ = has_new_views_ = true;
    }
    if (seats == seats_) return;
    if (device_seats_.empty()) device_seats_ = seat_storage_.allocate<Seat>(size_);
    device_.copy(device_seats_.data(), seats.data(), device_seats_.size_bytes());
    seats_ = std::move(seats);
    needs_pose_ = true;
}

bool Batch::prepare(const std::optional<Viewpoint>& viewpoint, Span<const Transform> transforms) {
    if (sways_.empty() == motion_.wind.has_value()) {
        sway_storage_ = Storage(device_);
        sways_ = motion_.wind ? sway_storage_.allocate<Sway>(size_) : Span<Sway>();
    }
    const Layout chosen = layout();
    // Levels of detail rest on measured errors, so they need a motion that is known beforehand, and a fitted
    // cage.
    const bool has_levels =
        !motion_.given && motion_.rig != RigSource::joints && (!motion_.wind || motion_.wind_class) &&
        (chosen.form != Form::cage || (motion_.is_animated() && !asset_.options().cage_resolution));
    if (viewpoint && has_levels && size_ != 0) {
        seat_by_distance(chosen, *viewpoint, transforms);
    } else {
        seat_at_full_detail(chosen);
    }
    return std::exchange(has_new_views_, false);
}

MotionView Batch::motion_view(const PosedLevel& level) const {
    if (level.size() == 0) return {};
    const ResidentForm& form = level.form();
    const bool is_cage = level.layout().form == Form::cage;
    return {.first_instance = first_instance_,
            .rest = level.resident().rest(),
            .rest_cage = is_cage ? form.rest_vertices : Span<const Vec3>(),
            .gradients = form.gradients,
            .binding = form.binding,
            .has_given_vertices = motion_.given.has_value(),
            .has_rig_pose = rig_poses_.has_value(),
            .rig = rig_poses_ ? level.resident().rig(!is_cage) : RigView{},
            .rig_poses = rig_poses_ ? rig_poses_->view() : RigPosesView{},
            .sways = motion_.wind ? sways_.data() : nullptr};
}

void Batch::pose(Span<const Transform> scene_transforms) {
    if (!needs_pose_) return;
    if (rig_poses_ && motion_.rig == RigSource::clips) rig_poses_->sample(resident_->clips());
    if (motion_.wind) {
        device_.backend().for_each(
            size_, AimWind{motion_.wind->wind, motion_.wind->time, asset_.rest_bounds(), first_instance_,
                           scene_transforms.subspan(first_instance_, size_), sways_});
    }
    for (const PosedLevel& level : levels_) level.pose(motion_view(level));
}

void Batch::refit() {
    if (!needs_pose_) return;
    for (const PosedLevel& level : levels_) level.refit();
    needs_pose_ = false;
}

std::vector<std::uint8_t> Batch::level_of_each() const {
    std::vector<std::uint8_t> result(size_);
    std::ranges::transform(seats_, result.begin(), &Seat::level);
    return result;
}

std::size_t Batch::tetrahedra() const {
    std::size_t sum = 0;
    for (const PosedLevel& level : levels_)
        sum += level.size() != 0 ? level.size() * level.form().tetrahedra : 0;
    return sum;
}

std::size_t Batch::bytes() const {
    std::size_t sum = sway_storage_.bytes() + seat_storage_.bytes() + (rig_poses_ ? rig_poses_->bytes() : 0);
    for (const PosedLevel& level : levels_) sum += level.bytes();
    return sum;
}

}  // namespace tetray
