#include "io/scene_file/playback.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/scene_file/nearest_name.h"
#include "io/scene_file/values.h"

namespace tetray {
namespace {

constexpr Limits speed_limits{-1000, 1000};

/// A name that no clip has may be an index, since the keys of a blend can only be text. `key` is the one to
/// blame.
std::size_t find_clip(const TomlTable& table, std::string_view key, std::string_view name,
                      const Model& model) {
    std::vector<std::string_view> names(model.clips.size());
    std::ranges::transform(model.clips, names.begin(), &Clip::name);
    if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (name == std::to_string(index)) return index;
    }
    table.reject(key, fmt::format("{} has no such clip; the nearest name is {:?}", model.name,
                                  nearest_name(name, names)));
}

std::vector<ClipShare> read_blend(const TomlTable& weights, const Model& model) {
    std::vector<ClipShare> blend;
    for (const std::string& name : weights.keys()) {
        ClipShare share{find_clip(weights, name, name, model)};
        read_into(share.weight, weights, name, not_negative);
        if (share.weight > 0) blend.push_back(share);
    }
    return blend;
}

void read_clips(const TomlTable& table, ObjectDescription& object) {
    using Type = TomlTable::Type;
    const Model& model = *object.model;
    const Type type = table.type("clip");
    if (type == Type::false_value || (type == Type::absent && model.clips.empty())) return;
    if (type == Type::other) table.reject("clip", "must be a name, an index or false, or a table of weights");
    if (model.clips.empty()) table.reject("clip", fmt::format("{} has no clips", model.name));
    if (type == Type::text) {
        object.clip = find_clip(table, "clip", table.text("clip").value_or(""), model);
    } else if (const auto weights = type == Type::table ? table.table("clip") : std::nullopt) {
        object.blend = read_blend(*weights, model);
        if (object.blend.empty()) table.reject("clip", "needs a clip with a weight above 0");
        if (object.blend.size() > max_blended_clips) {
            table.reject("clip", fmt::format("blends {} clips, and the limit is {}", object.blend.size(),
                                             max_blended_clips));
        }
    } else {
        const auto last = static_cast<double>(model.clips.size() - 1);
        object.clip = static_cast<std::size_t>(table.number("clip", {0, last, true}).value_or(0));
    }
}

std::vector<double> read_speeds(const TomlTable& table, const std::optional<Scatter>& scatter) {
    const auto range = table.numbers("speed", 2, speed_limits, Shorthand::one_for_all);
    if (!range) return {};
    const double low = range->front(), high = range->back();
    if (low > high) table.reject("speed", "the lower speed must come first");
    if (!scatter) {
        if (low != high) table.reject("speed", "a range needs a scatter, whose copies draw from it");
        return {low};
    }
    std::vector<double> speeds(scatter->count);
    for (std::uint32_t copy = 0; copy < speeds.size(); ++copy)
        speeds[copy] = std::lerp(low, high, double{scatter->speed_share(copy)});
    return speeds;
}

std::vector<double> read_offsets(const TomlTable& table, const std::optional<Scatter>& scatter,
                                 double duration) {
    const double offset = table.number("offset", any_coordinate).value_or(0);
    if (!scatter) return {offset};
    std::vector<double> offsets(scatter->count);
    for (std::uint32_t copy = 0; copy < offsets.size(); ++copy)
        offsets[copy] = offset + scatter->clip_phase(copy) * duration;
    return offsets;
}

}  // namespace

void read_playback(const TomlTable& table, const std::optional<Scatter>& scatter, ObjectDescription& object) {
    read_clips(table, object);
    const std::vector<ClipShare> played = object.played_clips();
    if (played.empty()) {
        for (const char* key : {"speed", "offset"}) {
            if (table.type(key) != TomlTable::Type::absent) table.reject(key, "the object plays no clip");
        }
        return;
    }
    double longest = 0;
    for (const ClipShare& share : played)
        longest = std::max<double>(longest, object.model->clips[share.clip].duration());
    object.clip_offsets = read_offsets(table, scatter, longest);
    object.clip_speeds = read_speeds(table, scatter);
}

}  // namespace tetray
