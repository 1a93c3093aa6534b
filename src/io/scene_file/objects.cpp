#include "io/scene_file/objects.h"

#include <fmt/format.h>

#include "core/glm_bridge.h"
#include "io/scene_file/origins.h"
#include "io/scene_file/playback.h"
#include "io/scene_file/scatter.h"
#include "io/scene_file/values.h"
#include "tetray/error.h"

namespace tetray {
namespace {

/// Scale, and then rotation.
struct Orientation {
    Vec3d scale, rotation;

    Transform rounded() const { return Transform::place({0, 0, 0}, to_float(rotation), to_float(scale)); }

    /// Floats would misplace a point in map coordinates by decimetres.
    Vec3d operator()(Vec3d point) const {
        const glm::dquat turn(glm::radians(glm::dvec3(rotation.x, rotation.y, rotation.z)));
        const Vec3d scaled = point * scale;
        const glm::dvec3 turned = turn * glm::dvec3(scaled.x, scaled.y, scaled.z);
        return {turned.x, turned.y, turned.z};
    }
};

/// What a table says without reference to its model.
struct Entry {
    std::filesystem::path model;
    std::optional<double> frames_per_second;
    BakeOptions bake;
    Vec3d position, velocity, spin;
    Orientation orientation;
    std::optional<Scatter> scatter;
    std::optional<Wind> wind;

    /// Where the model's `Model::origin` goes.
    Vec3d place_of(const Model& loaded) const { return position + orientation(loaded.origin); }
};

/// The table's keys replace those of `options`.
BakeOptions read_bake_options(const TomlTable& table, BakeOptions options = {}) {
    if (const auto name = table.text("deform")) {
        const auto deform = deform_names().find(*name);
        if (deform == deform_names().end()) table.reject("deform", R"(must be "auto", "cage" or "exact")");
        options.deform = deform->second;
    }
    if (const auto tolerance = table.number("tolerance", tolerance_limits))
        set_tolerance(options, static_cast<float>(*tolerance));
    constexpr Limits cell_limits{1, max_cage_resolution, true};
    if (const auto cells = read_vector(table, "cage_resolution", cell_limits, Shorthand::one_for_all)) {
        options.cage_resolution = {static_cast<int>(cells->x), static_cast<int>(cells->y),
                                   static_cast<int>(cells->z)};
    }
    if (const std::string name = table.text("weights").value_or("fitted"); name != "fitted") {
        if (name != "nearest-vertex") table.reject("weights", R"(must be "fitted" or "nearest-vertex")");
        if (!options.cage_resolution) table.reject("weights", "that needs a cage_resolution");
        options.weights = CageWeights::nearest_vertex;
    }
    return options;
}

Scatter read_scatter(const TomlTable& table, std::uint32_t default_seed) {
    table.allow_only({"count", "area", "seed"});
    Scatter scatter{.seed = default_seed};
    read_into(scatter.count, table, "count", {0, max_instances, true});
    read_into(scatter.seed, table, "seed", seed_limits);
    if (const auto area = table.numbers("area", 2, not_negative, Shorthand::one_for_all)) {
        scatter.area = {static_cast<float>((*area)[0]), static_cast<float>((*area)[1])};
    }
    return scatter;
}

Vec3d read_or_zero(const TomlTable& table, std::string_view key) {
    return read_precise_vector(table, key).value_or(Vec3d{0, 0, 0});
}

Orientation read_orientation(const TomlTable& table) {
    const Vec3d scale =
        read_precise_vector(table, "scale", any_coordinate, Shorthand::one_for_all).value_or(Vec3d{1, 1, 1});
    if (const auto [x, y, z] = to_float(scale); x == 0 || y == 0 || z == 0)
        table.reject("scale", "must not be zero on any axis");
    return {scale, read_or_zero(table, "rotation")};
}

Entry read_entry(const TomlTable& table, std::uint32_t index, Wind wind) {
    table.allow_only({"model", "fps", "position", "rotation", "scale", "sway", "scatter", "clip", "speed",
                      "offset", "deform", "tolerance", "cage_resolution", "weights", "velocity", "spin"});
    const auto model = table.text("model");
    if (!model || model->empty())
        table.fail_at("model", R"(an object needs a model, such as model = "Oak.glb")");
    Entry entry{.model = *model,
                .frames_per_second = table.number("fps", {min_frames_per_second, max_frames_per_second}),
                .bake = read_bake_options(table),
                .position = read_or_zero(table, "position"),
                .velocity = read_or_zero(table, "velocity"),
                .spin = read_or_zero(table, "spin"),
                .orientation = read_orientation(table)};
    if (const auto scatter = table.table("scatter")) entry.scatter = read_scatter(*scatter, index);
    wind.sway = static_cast<float>(table.number("sway", zero_to_one).value_or(0));
    wind.seed = hash(wind.seed, entry.scatter ? entry.scatter->seed : index);
    if (wind.sway > 0) entry.wind = wind;
    return entry;
}

void place_copies(const Entry& entry, ObjectDescription& object) {
    const Vec3d place = entry.place_of(*object.model), origin = origin_near(place);
    const Vec3 center = to_float(place - origin);
    const Transform orientation = entry.orientation.rounded();
    object.origin = origin;
    object.velocity = entry.velocity;
    object.spin = entry.spin;
    if (!entry.scatter) {
        object.transforms = {Transform::place(center) * orientation};
        return;
    }
    const Scatter& scatter = *entry.scatter;
    object.transforms.reserve(scatter.count);
    for (std::uint32_t copy = 0; copy < scatter.count; ++copy) {
        object.transforms.push_back(scatter.place(copy, center) * orientation);
    }
}

ObjectDescription read_model(const TomlTable& table, const Entry& entry, ModelFiles& models) {
    try {
        return models.get(entry.model, entry.frames_per_second);
    } catch (const Error& error) {
        table.fail_at("model", error.what());
    }
}

}  // namespace

std::vector<ObjectDescription> read_objects(Span<const TomlTable> tables, const Wind& wind,
                                            ModelFiles& models) {
    std::vector<Entry> entries;
    std::size_t copies = 0;
    for (const TomlTable& table : tables) {
        const Entry& entry = entries.emplace_back(read_entry(table, entries.size(), wind));
        copies += entry.scatter ? entry.scatter->count : 1;
        if (copies > max_instances) {
            table.fail_at("scatter",
                          fmt::format("this object brings the scene to {} copies, but the limit is {}",
                                      copies, max_instances));
        }
    }
    std::vector<ObjectDescription> objects;
    Vec3d anchor{0, 0, 0};  // Gusts move with the scene.
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Entry& entry = entries[i];
        ObjectDescription object = read_model(tables[i], entry, models);
        object.bake = object.baked ? read_bake_options(tables[i], object.bake) : entry.bake;
        object.wind = entry.wind;
        if (i == 0) anchor = entry.place_of(*object.model);
        if (object.wind) object.wind->anchor = anchor;
        read_playback(tables[i], entry.scatter, object);
        place_copies(entry, object);
        objects.push_back(std::move(object));
    }
    return objects;
}

}  // namespace tetray
