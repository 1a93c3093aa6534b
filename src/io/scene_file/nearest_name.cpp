#include "io/scene_file/nearest_name.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace tetray {
namespace {

/// The fewest letters to delete and insert. Charging two for a replacement favours names that share letters
/// with what was typed over names that are merely short.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const bool same = lower(letter) == lower(to[i - 1]);
            diagonal = std::exchange(row[i], same ? diagonal : std::min(row[i], row[i - 1]) + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view typed, Span<const std::string_view> names) {
    return std::ranges::min(names, {}, [&](std::string_view name) {
        if (name.starts_with(typed)) return 0.0;  // An abbreviation.
        return static_cast<double>(edit_distance(typed, name)) /
               static_cast<double>(typed.size() + name.size());
    });
}

}  // namespace tetray
