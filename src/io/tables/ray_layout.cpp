#include "io/tables/ray_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/tables/ray_table.h"

namespace tetray {
namespace {

/// The table must start within this many lines that are neither empty nor comments.
constexpr std::size_t max_title_lines = 100;

/// A line that names this many of the columns is meant as a header.
constexpr std::size_t names_of_a_header = 2;

/// The index in `ray_columns` that a heading stands for; their count if it stands for none.
std::size_t column_of(std::string_view heading) {
    std::string name = letters_and_digits(heading.substr(0, unit_start(heading)));
    for (const std::string_view word : {"origin", "direction", "dir"}) {
        if (name.starts_with(word)) name.erase(1, word.size() - 1);
    }
    return std::ranges::find(ray_columns, name) - ray_columns.begin();
}

/// A line above the rays, or the first of them, split in one way.
struct Split {
    char separator = ',';
    Fields fields;
    std::size_t names = 0;    ///< Fields that name a column.
    std::size_t numbers = 0;  ///< Fields that are numbers.
};

/// The split that finds the most names and numbers.
Split best_split(std::string_view line) {
    // NumPy's savetxt writes its header as a comment, and people write "# columns: ox oy ...".
    if (is_comment(line))
        line.remove_prefix(line.find(line.find(':') == std::string_view::npos ? '#' : ':') + 1);
    Split best{.fields = {line}};
    for (const char separator : separators) {
        Split split{separator};
        std::string_view rest = line;
        take_row(rest, separator, split.fields);
        for (const std::string_view field : split.fields) {
            split.names += column_of(field) < ray_columns.size() ? 1 : 0;
            split.numbers += parse_comma_number(field) ? 1 : 0;
        }
        if (split.names + split.numbers > best.names + best.numbers) best = std::move(split);
    }
    return best;
}

void check_time_unit(const TextFile& file, std::string_view heading) {
    const std::string unit = letters_and_digits(heading.substr(unit_start(heading)));
    if (!std::string_view("seconds").starts_with(unit)) {
        file.fail_at(heading, fmt::format("column {} must be in seconds", excerpt(heading)));
    }
}

RayLayout layout_of_header(const TextFile& file, const Split& header, std::string_view body) {
    RayLayout layout{body, header.separator, header.fields.size()};
    layout.fields.assign(ray_columns.size(), layout.width);
    for (std::size_t field = 0; field < layout.width; ++field) {
        const std::string_view heading = header.fields[field];
        const std::size_t column = column_of(heading);
        if (column == ray_columns.size()) {
            if (!heading.empty()) layout.ignored_columns.push_back(excerpt(heading));
            continue;
        }
        if (layout.fields[column] != layout.width) {
            file.fail_at(heading, fmt::format("there are two columns for \"{}\"", ray_columns[column]));
        }
        if (column == time_column) check_time_unit(file, heading);
        layout.fields[column] = field;
    }
    const std::size_t found = std::ranges::find(layout.fields, layout.width) - layout.fields.begin();
    if (found < time_column) {
        file.fail_at(
            header.fields[0],
            fmt::format("the header has no column \"{}\"; rays need ox,oy,oz,dx,dy,dz", ray_columns[found]));
    }
    layout.fields.resize(found);
    return layout;
}

RayLayout layout_without_header(const TextFile& file, const Split& row, std::string_view body) {
    RayLayout layout{body, row.separator, row.fields.size()};
    if (layout.width != time_column && layout.width != ray_columns.size()) {
        file.fail_at(body, fmt::format("the row has {} values, but without a header it must have 6 "
                                       "(ox,oy,oz,dx,dy,dz), or 7 with a time",
                                       layout.width));
    }
    layout.fields.resize(layout.width);
    std::iota(layout.fields.begin(), layout.fields.end(), 0);
    return layout;
}

/// Throws if a line that was passed over may be a header or a ray. `table` is what was found below it.
void check_title(const TextFile& file, std::string_view line, const std::optional<RayLayout>& table) {
    const Split split = best_split(line);
    const bool mostly_numbers = 2 * split.numbers > split.fields.size();
    // Reading the line as what it resembles gives the most exact complaint.
    if (split.names >= names_of_a_header) layout_of_header(file, split, {});
    if (mostly_numbers) layout_without_header(file, split, line);
    Fields fields;
    std::string_view rest = line;
    if (table) take_row(rest, table->separator, fields);
    if (!table || fields.size() == table->width || mostly_numbers) {
        file.fail_at(line, fmt::format("{} is neither a ray nor a header with the columns ox,oy,oz,dx,dy,dz",
                                       excerpt(line)));
    }
}

}  // namespace

std::optional<RayLayout> find_ray_layout(const TextFile& file) {
    std::vector<std::string_view> titles;
    std::optional<RayLayout> layout;
    for (std::string_view rest = file.text; !layout && !rest.empty() && titles.size() < max_title_lines;) {
        const std::string_view from_line = rest;
        const std::string_view line = take_line(rest);
        if (line.find_first_not_of(" \t,;|\"") == std::string_view::npos) continue;
        const Split split = best_split(line);
        if (split.names >= time_column) return layout_of_header(file, split, rest);
        if (is_comment(line)) continue;
        if (split.numbers >= time_column) {
            layout = layout_without_header(file, split, from_line);
        } else {
            titles.push_back(line);
        }
    }
    // The line nearest the rays is the likeliest to be a header gone wrong.
    if (layout) std::ranges::reverse(titles);
    for (const std::string_view title : titles) check_title(file, title, layout);
    return layout;
}

}  // namespace tetray
