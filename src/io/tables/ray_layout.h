// Where the rays are in a table that a person or a spreadsheet saved.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/text_table.h"

namespace tetray {

struct RayLayout {
    std::string_view body;  ///< The text from the first row of rays on.
    char separator = ',';
    std::size_t width = 0;            ///< Fields in the header or, without one, in the first row.
    std::vector<std::size_t> fields;  ///< The field of each of `ray_columns` that is there: six or seven.
    std::vector<std::string> ignored_columns;
};

/// Looks past comments and titles for a header that names the columns, or else for a row of numbers. A line
/// that may be a damaged header or row is an error, never a title. Gives nothing for a file with no content.
std::optional<RayLayout> find_ray_layout(const TextFile& file);

}  // namespace tetray
