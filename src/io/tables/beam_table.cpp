// A lidar's beams, as a maker or a spreadsheet saved them.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <ranges>

#include "core/fail.h"
#include "io/files.h"
#include "io/scene_file/settings.h"
#include "io/tables/text_table.h"
#include "render/sensors/sweep.h"
#include "tetray/io.h"

namespace tetray {
namespace {

using Units = std::map<std::string, double>;

struct Quantity {
    std::vector<std::string_view> words;  ///< A heading starts with one of them. The first is its name.
    Units units;
    Limits limits;
    float Beam::* member;
};

const std::array<Quantity, 3>& quantities() {
    constexpr double radian = 180 / std::numbers::pi;
    static const Units angles{{"deg", 1}, {"degrees", 1}, {"rad", radian}, {"radians", radian}};
    static const Units times{{"s", 1}, {"seconds", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
    static const std::array<Quantity, 3> all{
        {{{"elevation", "altitude", "vertical"}, angles, {-90, 90}, &Beam::elevation},
         {{"azimuth", "horizontal"}, angles, {-max_azimuth, max_azimuth}, &Beam::azimuth},
         {{"delay", "time", "firing"}, times, {0, longest_sweep}, &Beam::delay}}};
    return all;
}

struct Column {
    const Quantity* quantity;
    std::size_t field;
    double scale = 1;
};

/// A unit stands in brackets, or is the last word, as in "delay_us".
double scale_of(const TextFile& file, std::string_view heading, const Quantity& quantity) {
    const std::size_t bracket = unit_start(heading);
    std::string unit(heading.substr(bracket < heading.size() ? bracket : heading.find_last_of("_ ") + 1));
    for (const std::string_view micro : {"\xB5", "\xCE\xBC"}) {
        if (const std::size_t at = unit.find(micro); at != std::string::npos) unit[at] = 'u';
    }
    unit = letters_and_digits(unit);
    if (const auto known = quantity.units.find(unit); known != quantity.units.end()) return known->second;
    if (bracket == heading.size() || unit.empty()) return 1;
    file.fail_at(heading, fmt::format("the unit of {} must be one of {}", excerpt(heading),
                                      fmt::join(std::views::keys(quantity.units), ", ")));
}

std::vector<Column> columns_named(const TextFile& file, const Fields& headings) {
    std::vector<Column> columns;
    for (std::size_t field = 0; field < headings.size(); ++field) {
        std::string name = letters_and_digits(headings[field]);
        if (name.starts_with("beam")) name.erase(0, std::string_view("beam").size());
        for (const Quantity& quantity : quantities()) {
            if (std::ranges::none_of(quantity.words,
                                     [&](std::string_view word) { return name.starts_with(word); }))
                continue;
            if (std::ranges::count(columns, &quantity, &Column::quantity) != 0)
                file.fail_at(headings[field], fmt::format("there are two columns for {}", quantity.words[0]));
            columns.push_back({&quantity, field, scale_of(file, headings[field], quantity)});
        }
    }
    return columns;
}

struct Layout {
    char separator = '\t';
    std::vector<Column> columns;
    std::size_t width = 0;
};

char separator_in(std::string_view line) {
    for (const char mark : separators) {
        if (line.find(mark) != std::string_view::npos) return mark;
    }
    return separators[0];
}

/// Removes the header, and the comments above the table, from the front of `rest`.
Layout take_layout(const TextFile& file, std::string_view& rest) {
    for (; !rest.empty(); take_line(rest)) {
        std::string_view after = rest, line = take_line(after);
        const bool may_be_skipped = is_comment(line);
        if (may_be_skipped) line.remove_prefix(line.find('#') + 1);
        Layout layout{separator_in(line)};
        Fields fields;
        const std::string_view whole = line;
        take_row(line, layout.separator, fields);
        // Blanks may part the words of a lone heading.
        if (layout.separator == blanks && !may_be_skipped && columns_named(file, fields).size() == 1 &&
            !columns_named(file, {whole}).empty())
            fields = {whole};
        layout.width = fields.size();
        layout.columns = columns_named(file, fields);
        const bool has_elevation =
            std::ranges::count(layout.columns, quantities().data(), &Column::quantity) != 0;
        if (has_elevation && (!may_be_skipped || layout.columns.size() == fields.size())) {
            rest = after;
            return layout;
        }
        if (may_be_skipped || fields.empty()) continue;
        if (fields.size() > quantities().size() || !parse_comma_number(fields[0])) {
            file.fail_at(rest,
                         "beams need a header with the column elevation, or else only the numbers elevation, "
                         "azimuth and delay");
        }
        for (std::size_t field = 0; field < fields.size(); ++field)
            layout.columns.push_back({&quantities()[field], field});
        return layout;
    }
    return {};
}

Beam parse_beam(const TextFile& file, const Fields& fields, const Layout& layout) {
    if (fields.size() > layout.width) {
        file.fail_at(fields[0], fmt::format("the row has {} values, but the table has {} columns",
                                            fields.size(), layout.width));
    }
    Beam beam;
    for (const auto& [quantity, index, scale] : layout.columns) {
        const std::string_view field = index < fields.size() ? fields[index] : "";
        const std::optional<double> value = parse_comma_number(field);
        if (!value || !quantity->limits.admit(*value * scale)) {
            const Limits own{quantity->limits.lowest / scale, quantity->limits.highest / scale};
            file.fail_at(fields[0], fmt::format("{} is {}, but must be a {}", quantity->words[0],
                                                excerpt(field), own.describe("number")));
        }
        beam.*quantity->member = static_cast<float>(*value * scale);
    }
    return beam;
}

}  // namespace

std::vector<Beam> load_beams(const std::filesystem::path& path) {
    const std::string text = read_file(path);
    const TextFile file = TextFile{path.string(), text}.checked("save the beams as CSV in UTF-8");
    std::string_view rest = file.text;
    const Layout layout = take_layout(file, rest);
    std::vector<Beam> beams;
    for (Fields fields; !rest.empty();) {
        if (is_comment(rest)) {
            take_line(rest);
        } else if (!take_row(rest, layout.separator, fields)) {
            file.fail_at(rest, "a quote is never closed");
        } else if (!fields.empty()) {
            if (beams.size() == max_beams)
                file.fail_at(fields[0], fmt::format("the limit is {} beams", max_beams));
            beams.push_back(parse_beam(file, fields, layout));
        }
    }
    if (beams.empty()) fail("{}: holds no beams", file.name);
    return beams;
}

}  // namespace tetray
