#include "io/gltf/clips.h"

#include "io/gltf/accessor.h"
#include "io/gltf/skeleton.h"
#include "io/parallel.h"

namespace tetray::gltf {
namespace {

using Property = Channel::Property;

/// Channels may share accessors, so the file's size does not bound this.
constexpr std::size_t max_key_numbers = 400'000'000;

/// Absent for a channel that only an extension gives a meaning.
std::optional<Property> read_property(const Json& target) {
    if (!target["node"]) return std::nullopt;
    return target["path"].choice<std::optional<Property>>({{"translation", Property::translation},
                                                           {"rotation", Property::rotation},
                                                           {"scale", Property::scale},
                                                           {"weights", Property::morph_weights},
                                                           {"pointer", std::nullopt}});
}

Interpolation read_interpolation(const Json& name) {
    if (!name) return Interpolation::linear;
    return name.choice<Interpolation>({{"STEP", Interpolation::step},
                                       {"LINEAR", Interpolation::linear},
                                       {"CUBICSPLINE", Interpolation::cubic_spline}});
}

Json sampler_of(const Json& animation, const Json& channel) {
    const Json samplers = animation["samplers"];
    const std::size_t index = channel["sampler"].integer();
    if (index >= samplers.size()) {
        channel["sampler"].fail("is {}, but there are only {} samplers", index, samplers.size());
    }
    return samplers.at(index);
}

void check_size(const Document& document) {
    std::size_t total = 0;
    for (const Json& animation : document["animations"].elements()) {
        for (const Json& channel : animation["channels"].elements()) {
            const Json sampler = sampler_of(animation, channel);
            const Json output = sampler["output"];
            const Accessor values(document, output, output.follow("accessors")["count"].integer());
            total += Accessor(document, sampler["input"]).count() + values.count() * values.width();
            if (total > max_key_numbers) fail("the animations hold more than {} numbers", max_key_numbers);
        }
    }
}

std::vector<float> read_times(const Document& document, const Json& input) {
    std::vector<float> times = Accessor(document, input).read_floats(1);
    if (times.empty()) input.fail("has no keys");
    const auto early = std::ranges::is_sorted_until(times);
    if (early != times.end()) {
        input.fail("goes back in time at key {}, from {} to {}", early - times.begin(), early[-1], *early);
    }
    return times;
}

/// The tangents of a cubic spline stay as they are.
void shift_keys(Channel& channel, const glm::dvec3& shift) {
    if (shift == glm::dvec3(0)) return;
    const bool is_cubic = channel.interpolation == Interpolation::cubic_spline;
    for (std::size_t key = 0; key < channel.times.size(); ++key) {
        const Span<float> value = Span(channel.values).subspan(3 * (is_cubic ? 3 * key + 1 : key), 3);
        for (int axis = 0; axis < 3; ++axis) value[axis] = static_cast<float>(value[axis] + shift[axis]);
    }
}

/// Absent if the channel moves no vertex.
std::optional<Channel> read_channel(const Document& document, const Skeleton& skeleton, const Rig& rig,
                                    const Json& target, const Json& sampler, std::vector<float> times) {
    const std::optional<Property> property = read_property(target);
    if (!property) return std::nullopt;
    const std::size_t node = target["node"].index_into("nodes");
    Channel channel{.property = *property,
                    .interpolation = read_interpolation(sampler["interpolation"]),
                    .times = std::move(times)};
    std::size_t count = channel.times.size() * (channel.interpolation == Interpolation::cubic_spline ? 3 : 1);
    std::size_t width = property == Property::rotation ? 4 : 3;
    if (property == Property::morph_weights) {
        const Run weights = skeleton.morph_weights(node);
        if (weights.count == 0) return std::nullopt;
        channel.target = weights.first;
        count *= weights.count;
        width = 1;
    } else {
        const std::optional<std::uint32_t> rig_node = skeleton.rig_node(node);
        if (!rig_node) return std::nullopt;
        if (rig.nodes[*rig_node].matrix)
            fail("it moves node {}, which therefore may not have a matrix", node);
        channel.target = *rig_node;
    }
    channel.values = Accessor(document, sampler["output"], count).read_floats(width);
    if (property == Property::translation) shift_keys(channel, skeleton.translation_shift(node));
    return channel;
}

/// `spare_node` is the index of a node that no joint uses.
Clip read_clip(const Document& document, const Skeleton& skeleton, const Rig& rig, const Json& animation,
               std::uint32_t spare_node) {
    Clip clip{.name = std::string(animation["name"].text_or(""))};
    float duration = 0;
    float kept_duration = 0;
    for (const Json& json : animation["channels"].elements()) {
        const Json sampler = sampler_of(animation, json);
        std::vector<float> times = read_times(document, sampler["input"]);
        duration = max(duration, times.back());
        if (auto channel = read_channel(document, skeleton, rig, json["target"], sampler, std::move(times))) {
            kept_duration = max(kept_duration, channel->times.back());
            clip.channels.push_back(std::move(*channel));
        }
    }
    if (kept_duration < duration) {
        clip.channels.push_back(
            {Property::translation, spare_node, Interpolation::step, {duration}, {0, 0, 0}});
    }
    return clip;
}

}  // namespace

std::vector<std::pair<std::size_t, Property>> animated_nodes(const Document& document) {
    std::vector<std::pair<std::size_t, Property>> nodes;
    for (const Json& animation : document["animations"].elements()) {
        for (const Json& channel : animation["channels"].elements()) {
            const Json target = channel["target"];
            const std::optional<Property> property = read_property(target);
            if (property && property != Property::morph_weights)
                nodes.emplace_back(target["node"].index_into("nodes"), *property);
        }
    }
    return nodes;
}

std::vector<Clip> read_clips(const Document& document, const Skeleton& skeleton, Rig& rig) {
    check_size(document);
    const std::uint32_t spare_node = rig.nodes.size();
    const auto moves_spare_node = [&](const Channel& channel) {
        return channel.property == Property::translation && channel.target == spare_node;
    };
    std::vector<Clip> clips;
    for (const Json& animation : document["animations"].elements()) {
        clips.push_back(within(label("animation", animation, clips.size()),
                               [&] { return read_clip(document, skeleton, rig, animation, spare_node); }));
        if (std::ranges::any_of(clips.back().channels, moves_spare_node)) rig.nodes.resize(spare_node + 1);
    }
    return clips;
}

}  // namespace tetray::gltf
