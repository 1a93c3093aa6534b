#include "scene/seating.h"

#include "bake/clip_steps.h"
#include "scene/detail.h"

namespace tetray {
namespace {

/// Levels of detail rest on measured errors, so they need a motion that is known beforehand, and a fitted
/// cage.
bool has_levels(const Motion& motion, const Layout& layout, const Asset& asset) {
    return !motion.given && motion.rig != RigSource::joints && (!motion.wind || motion.wind_class) &&
           (layout.form != Form::cage || (motion.is_animated() && !asset.options().cage_resolution));
}

/// Copies that stand in the same short step of one clip can share a pose.
class SharedSteps {
public:
    static constexpr std::uint32_t none = no_id;

    SharedSteps(const Run& run, SceneAsset& asset, const Layout& layout, Span<const IdRange> own,
                bool is_instant)
        : durations_(asset.asset.data().mesh().clips().durations()), firsts_(durations_.size(), none) {
        if (run.motion.plays_per_copy != 1 || run.motion.wind || !is_instant) return;
        plays_ = run.inputs->plays;
        std::vector<std::size_t> players(durations_.size());
        for (const IdRange range : own) {
            for (const Playback& play : plays_.subspan(range.first - run.ids.first, range.count))
                ++players[play.clip];
        }
        for (std::uint32_t clip = 0; clip < players.size(); ++clip) {
            // With fewer, most would be alone in their steps.
            if (players[clip] < 2 * clip_step_count(durations_[clip])) continue;
            firsts_[clip] = distances_.size();
            const auto measure = [&] {
                return measure_clip_steps(asset.asset.data().mesh(), layout.cage, clip);
            };
            std::ranges::copy(asset.clip_steps.get({layout.cage, clip}, measure),
                              std::back_inserter(distances_));
        }
    }

    std::size_t size() const { return distances_.size(); }
    float distance(std::uint32_t step) const { return distances_[step]; }

    std::uint32_t step_of(std::size_t copy) const {
        if (plays_.empty() || firsts_[plays_[copy].clip] == none) return none;
        const Playback& play = plays_[copy];
        return firsts_[play.clip] + static_cast<std::uint32_t>(loop_time(play.offset, durations_[play.clip]) *
                                                               clip_steps_per_second);
    }

private:
    const std::vector<float>& durations_;
    std::vector<std::uint32_t> firsts_;  ///< By clip.
    std::vector<float> distances_;
    Span<const Playback> plays_;
};

/// A level whose cage is declined passes its copies on to the next finer one.
std::uint32_t open_level(SceneAsset& asset, const Ladder& ladder, std::uint32_t level, Seating& seating) {
    for (; seating.levels[level].resident == nullptr; --level) {
        const Level& rung = ladder.levels[level - 1];
        Layout& layout = seating.levels[level].layout;
        if (layout.form == Form::cage) layout.cage = rung.asset->cage(rung.need);
        if (layout.form == Form::cage && layout.cage == nullptr) continue;
        seating.levels[level].resident = &asset.resident.at(rung);
        break;
    }
    return level;
}

/// Each seat comes with its step in place of its place.
void give_places(SceneAsset& asset, const Ladder& ladder, const Layout& layout, Span<const IdRange> own,
                 std::uint32_t first_instance, std::size_t step_count, Seating& seating) {
    seating.levels.resize(ladder.levels.size() + 1, {nullptr, layout});
    seating.levels.front().resident = &asset.resident;
    std::vector<std::uint32_t> shared_places(step_count * seating.levels.size(), no_id);
    for (const IdRange range : own) {
        for (Seat& seat : Span(seating.seats).subspan(range.first - first_instance, range.count)) {
            seat.level = open_level(asset, ladder, seat.level, seating);
            std::vector<std::uint32_t>& posers = seating.levels[seat.level].posers;
            std::uint32_t alone = no_id;
            std::uint32_t& place =
                seat.place != SharedSteps::none ? shared_places[seat.level * step_count + seat.place] : alone;
            if (place == no_id) {
                place = posers.size();
                posers.push_back(seat.poser);
            } else {
                seating.shares_poses = true;
            }
            seat = {seat.level, place, posers[place]};
        }
    }
    for (Seating::Level& level : seating.levels) {
        if (level.resident == nullptr) level.resident = &asset.resident;
    }
}

}  // namespace

Seating seat_by_distance(Contents& contents, std::uint32_t index, const Layout& layout,
                         const CommitOptions& options) {
    const Run& run = contents.runs()[index];
    SceneAsset& asset = contents.asset_of(run);
    if (!options.viewpoint || options.viewpoint->max_pixels == 0 ||
        !has_levels(run.motion, layout, asset.asset))
        return {};
    const Ladder& ladder = asset.asset.data().details().ladder(run.motion.need(), layout.form);
    const std::vector<IdRange> own = contents.copies_of(index, run.ids);
    const SharedSteps steps(run, asset, layout, own, options.duration == 0);
    const PlacementsView placements = contents.placements_on_host(options.duration);
    const Vec3d model_origin = asset.asset.model().origin;
    // Full detail and a level each lie within their own error of the exact surface.
    const float full_error = layout.cage != nullptr ? layout.cage->max_error : 0;

    // For now, a seat's place is its step.
    Seating seating{std::vector<Seat>(run.ids.count)};
    for (const IdRange range : own) {
        contents.device().backend().for_each_on_host(
            range.count, [&, viewpoint = *options.viewpoint](std::size_t i) {
                const std::uint32_t copy = range.first - run.ids.first + i;
                float allowed =
                    unseen_distance(viewpoint, ladder.reach, placements, range.first + i, model_origin);
                Seat& seat = seating.seats[copy] = {0, steps.step_of(copy), copy};
                if (seat.place != SharedSteps::none && !(steps.distance(seat.place) <= allowed))
                    seat.place = SharedSteps::none;
                if (seat.place != SharedSteps::none) {
                    // A shared cage costs next to nothing, and rays are no faster in a coarser one.
                    if (layout.form == Form::cage) return;
                    allowed -= steps.distance(seat.place);
                }
                while (seat.level < ladder.levels.size() &&
                       ladder.levels[seat.level].error <= allowed - full_error)
                    ++seat.level;
            });
    }
    give_places(asset, ladder, layout, own, run.ids.first, steps.size(), seating);
    return seating;
}

}  // namespace tetray
