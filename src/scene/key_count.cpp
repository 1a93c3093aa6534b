#include "scene/key_count.h"

namespace tetray {
namespace {

constexpr double spans_per_swing = 4, spans_per_clip_second = 30;

std::uint32_t keys_for(double spans) {
    return static_cast<std::uint32_t>(std::clamp<double>(std::ceil(spans), 1, max_keys - 1)) + 1;
}

}  // namespace

bool measures_keys(const Motion& motion, const CommitOptions& options) {
    return options.duration != 0 && options.keys == 0 && motion.given_keys == 1 &&
           (motion.wind || motion.rig == RigSource::clips);
}

std::uint32_t first_key_count(const Run& run, Span<const IdRange> copies, const CommitOptions& options) {
    const Motion& motion = run.motion;
    if (options.duration == 0 || (!motion.wind && motion.rig != RigSource::clips)) return 1;
    if (options.keys != 0) return options.keys;
    double rate = 0;
    if (motion.wind) {
        const Wind& wind = motion.wind->wind;
        rate = spans_per_swing * std::max(cross_frequency * wind.frequency, 1.0 / wind.gust_period);
    }
    const std::size_t count = motion.plays_per_copy;
    for (const IdRange range : copies) {
        for (const Playback& play :
             Span(run.inputs->plays).subspan((range.first - run.ids.first) * count, range.count * count))
            rate = std::max(rate, spans_per_clip_second * std::abs(play.speed));
    }
    return keys_for(rate * options.duration);
}

KeyVerdict::KeyVerdict(const Run& run, const Asset& asset, KeyTimes times)
    : run_(run), asset_(asset.data()), times_(times), limit_(asset_.midway_limit()) {}

void KeyVerdict::add(Selection copies, Span<const float> errors) {
    const std::uint32_t spans = times_.count - 1;
    for (std::size_t i = 0; i < errors.size(); ++i) {
        worst_ = max(worst_, errors[i]);
        if (errors[i] > max(worst_curable_, limit_) && !jumps(copies[i / spans], i % spans))
            worst_curable_ = errors[i];
    }
}

bool KeyVerdict::jumps(std::uint32_t copy, std::uint32_t span) const {
    const std::size_t count = run_.motion.plays_per_copy;
    return std::ranges::any_of(Span(run_.inputs->plays).subspan(copy * count, count),
                               [&](const Playback& play) {
                                   const auto lap = [&](std::uint32_t key) {
                                       return std::floor((play.offset + play.speed * times_[key]) /
                                                         asset_.mesh().clips().durations()[play.clip]);
                                   };
                                   return lap(span) != lap(span + 1) && asset_.jumps(play.clip);
                               });
}

std::uint32_t KeyVerdict::next_key_count() const {
    if (worst_curable_ <= limit_) return times_.count;
    // The error of a smooth path falls with the square of the count; the margin saves a third round.
    constexpr double margin = 1.2;
    return keys_for((times_.count - 1) * margin * std::sqrt(worst_curable_ / limit_));
}

}  // namespace tetray
