// Edits of where copies stand and how rays see them.
#include "core/fail.h"
#include "scene/contents.h"

namespace tetray {

void Contents::set_origin(Vec3d origin) {
    if (!is_in_range(to_float(origin))) {
        fail("the scene's origin is ({}, {}, {}), but must be finite and within {}", origin.x, origin.y,
             origin.z, max_coordinate);
    }
    has_chosen_origin_ = true;
    if (!(std::exchange(origin_, origin) == origin)) changes_.boxes.add({0, size()});
}

void Contents::choose_origin(IdRange placed) {
    if (has_chosen_origin_ || placed.count == 0 || placed.count != live_copies_) return;
    // Nearer than this, zero serves as well, and positions in floats then mean what they say.
    constexpr double grid = 1024, least_distance = 4 * grid;
    const Run& run = runs_[field(Field::run).on_host()[placed.first]];
    const Vec3 place =
        transforms_.on_host({0, 0, 0}).get(placed.first, asset_of(run).asset.model().origin).translation();
    const auto round = [](double value) { return std::round(value / grid) * grid; };
    if (is_in_range(place) && max_abs(place) > least_distance)
        set_origin({round(place.x), round(place.y), round(place.z)});
}

void Contents::set_transforms(const Name& name, const GivenTransforms& transforms, std::uint32_t keys) {
    const std::vector<IdRange> own = copies_of(name);
    check_between("the number of keys", keys, 1U, max_keys);
    check_count(name, transforms.size(), keys, "transforms");
    transforms.check(name_of(runs_of(name).front()), keys);
    if (keys > 1 && key_ids_.end() + transforms.size() > max_instances)
        fail("the scene would hold {} keys, but the limit is {}", key_ids_.end() + transforms.size(),
             max_instances);

    if (transforms.is_on_device())
        transforms_.write({name.first, name.count}, transforms, 0, keys, ownership_of(name));
    bool concerns_keys = keys > 1;
    for (const IdRange range : own) {
        const std::size_t first = std::size_t{range.first - name.first} * keys;
        if (!transforms.is_on_device()) transforms_.write(range, transforms, first, keys);
        changes_.boxes.add(range);
        Group& group = groups_[name.group];
        if (range == group.ids && group.keys.count == range.count * keys && keys > 1) {
            keys_.write(group.keys, transforms, 0, 1);
            continue;
        }
        concerns_keys |= drop_keys(group, range);
        if (keys == 1) continue;
        const IdRange places = key_ids_.take(range.count * keys);
        keys_.grow(places.end());
        keys_.write(places, transforms, first, 1);
        fill(Field::key_count, range, keys);
        const Span<std::uint32_t> firsts = field(Field::first_key).overwrite(range);
        for (std::uint32_t i = 0; i < range.count; ++i) firsts[i] = places.first + i * keys;
        if (range == group.ids) group.keys = places;
    }
    if (transforms.is_precise() && own.size() == 1) choose_origin(own.front());
    follow_moves(name, concerns_keys);
}

bool Contents::drop_keys(Group& group, IdRange range) {
    group.keys = {};
    if (key_ids_.end() == 0) return false;
    const Span<const std::uint32_t> firsts = field(Field::first_key).on_host(),
                                    counts = field(Field::key_count).on_host();
    IdSet places;
    for (std::uint32_t i = range.first; i < range.end(); ++i) {
        if (counts[i] > 1) places.add({firsts[i], counts[i]});
    }
    for (const IdRange place : places.ranges()) key_ids_.give_back(place);
    if (!places.is_empty()) fill(Field::key_count, range, 1);
    return !places.is_empty();
}

void Contents::set_field(const Name& name, Field which, Span<const std::uint32_t> values, const char* what) {
    const std::vector<IdRange> own = copies_of(name);
    if (values.size() != 1) check_count(name, values.size(), 1, what);
    if (name.count == 0) return;
    const bool is_on_device = backend().is_device_only(values.data());
    if (is_on_device) {
        field(which).write_from_device({name.first, name.count}, values.data(), values.size() == 1 ? 0 : 1,
                                       ownership_of(name));
    }
    for (const IdRange range : own) {
        changes_.records.add(range);
        if (is_on_device) continue;
        if (values.size() == 1) {
            fill(which, range, values[0]);
        } else {
            std::ranges::copy(values.subspan(range.first - name.first, range.count),
                              field(which).overwrite(range).begin());
        }
    }
}

void Contents::set_materials(const Name& name, Span<const std::uint32_t> materials) {
    const std::vector<std::uint32_t> given = to_host(device_, materials);
    for (const std::uint32_t material : given) {
        if (material == no_id || material < materials_.size()) continue;
        fail("{}: material {} was asked for, but the scene has only {}", name_of(runs_of(name).front()),
             material, materials_.size());
    }
    set_field(name, Field::material, given, "materials");
}

}  // namespace tetray
