#include "bake/trials.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "core/hash.h"

namespace tetray {
namespace {

constexpr double poses_per_second = 60;
constexpr std::uint32_t blends_per_clip = 16;
constexpr std::size_t random_pose_count = 128;

/// Keys this close to another pose add nothing, and keys closer than this to each other are noise.
constexpr float least_gap = 1.0F / 500;

std::vector<float> times_to_try(const Clip& clip, float duration) {
    std::vector<float> times{duration};
    for (int step = 0; step < duration * poses_per_second; ++step)
        times.push_back(static_cast<float>(step / poses_per_second));
    std::vector<float> keys;
    for (const Channel& channel : clip.channels)
        keys.insert(keys.end(), channel.times.begin(), channel.times.end());
    for (const Frame& frame : clip.frames) keys.push_back(frame.time);
    std::ranges::sort(keys);
    float previous = -infinity;
    for (const float key : keys) {
        const double off_step = std::abs(std::remainder(key, 1 / poses_per_second));
        if (key > 0 && off_step > least_gap && key > previous + least_gap) times.push_back(previous = key);
    }
    std::ranges::sort(times);
    return times;
}

}  // namespace

double Trials::seconds_of(const AnimatedMesh& mesh) {
    return std::accumulate(mesh.clips().durations().begin(), mesh.clips().durations().end(), 0.0);
}

Trials::Trials(const AnimatedMesh& mesh) : mesh_(mesh) {
    if (!can_cover(mesh))
        fail("{}: its clips last {:g} seconds, but the limit for a cage is {}", mesh.model().name,
             seconds_of(mesh), max_seconds);
    for (std::uint32_t clip = 0; clip < mesh.model().clips.size(); ++clip) add_clip(clip);
}

void Trials::add_clip(std::uint32_t clip) {
    const std::vector<float>& durations = mesh_.clips().durations();
    firsts_.push_back(plays_.size());
    for (const float time : times_to_try(mesh_.model().clips[clip], durations[clip]))
        plays_.push_back({{{clip, 1, time}, {}}});
    for (std::uint32_t i = 0; clip > 0 && i < blends_per_clip; ++i) {
        const auto half_of = [&](std::uint32_t which, std::uint32_t salt) {
            return Play{which, 0.5F, durations[which] * to_unit_interval(hash(plays_.size(), salt))};
        };
        plays_.push_back({half_of(clip, 0), half_of(clip - 1 - i % clip, 1)});
    }
}

std::size_t Trials::size() const {
    return plays_.empty() ? random_pose_count : plays_.size();
}

void Trials::pose(std::size_t number, HostPose& pose) const {
    if (plays_.empty()) return pose_at_random(number, pose);
    mesh_.clips().sample(Span(plays_[number]).first(plays_[number][1].weight > 0 ? 2 : 1), pose);
}

void Trials::pose_at_random(std::size_t number, HostPose& pose) const {
    // Each of a quaternion's three parts: together they make up to 30 degrees.
    constexpr float largest_part = 0.155F;
    std::uint32_t drawn = 0;
    const auto draw = [&] { return to_unit_interval(hash(number, drawn++)); };
    const ClipView clips = mesh_.clips().view([](const auto& array) { return Span(array); });
    pose = mesh_.default_pose();
    for (std::size_t i = 0; i < clips.nodes.size(); ++i) {
        const auto part = [&] { return largest_part * (2 * draw() - 1); };
        pose.nodes[i] = clips.nodes[i].local * compose({}, {part(), part(), part(), 1}, {1, 1, 1});
    }
    clips.find_joints(pose.nodes.data(), pose.joints.data());
    // Faces have many targets, and use a few at a time.
    const float share = 4 / max(static_cast<float>(pose.morph_weights.size()), 8);
    for (float& weight : pose.morph_weights) weight = draw() < share ? min(2 * draw(), 1) : 0;
}

}  // namespace tetray
