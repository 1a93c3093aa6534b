// The kinds of value that several tables of a scene file share.
#pragma once

#include <optional>
#include <string_view>

#include "io/scene_file/toml_table.h"
#include "tetray/math.h"

namespace tetray {

inline constexpr double largest_number = 1e12;
static_assert(static_cast<float>(largest_number) == max_coordinate);

inline constexpr Limits any_coordinate{-largest_number, largest_number};
inline constexpr Limits not_negative{0, largest_number};
inline constexpr Limits positive{1 / largest_number, largest_number};
inline constexpr Limits zero_to_one{0, 1};

inline std::optional<Vec3d> read_precise_vector(const TomlTable& table, std::string_view key,
                                                Limits limits = any_coordinate,
                                                Shorthand shorthand = Shorthand::none) {
    const auto values = table.numbers(key, 3, limits, shorthand);
    if (!values) return std::nullopt;
    return Vec3d{(*values)[0], (*values)[1], (*values)[2]};
}

inline std::optional<Vec3> read_vector(const TomlTable& table, std::string_view key,
                                       Limits limits = any_coordinate,
                                       Shorthand shorthand = Shorthand::none) {
    const auto precise = read_precise_vector(table, key, limits, shorthand);
    return precise ? std::optional(to_float(*precise)) : std::nullopt;
}

inline std::optional<Vec3> read_direction(const TomlTable& table, std::string_view key) {
    const auto direction = read_vector(table, key);
    if (direction == Vec3{0, 0, 0}) table.reject(key, "a direction cannot be zero");
    return direction;
}

/// Leaves `value` as it is if the key is absent.
template <class Number>
void read_into(Number& value, const TomlTable& table, std::string_view key, Limits limits) {
    if (const auto number = table.number(key, limits)) value = static_cast<Number>(*number);
}

}  // namespace tetray
