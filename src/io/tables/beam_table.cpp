// A lidar's beams, as a maker or a spreadsheet saved them.
#include <fmt/ranges.h>

#include <algorithm>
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

using Words = std::vector<std::string_view>;

struct Unit {
    Words names;   ///< Messages give the first. Those of three letters or more may take an s.
    double scale;  ///< 0 for a length, whose column is ignored.
};

struct Quantity {
    Words words;  ///< A heading starts with one of them. The first is its name.
    std::vector<Unit> units;
    Limits limits;
    float Beam::* member;
};

const std::array<Quantity, 3>& quantities() {
    constexpr double radian = 180 / std::numbers::pi;
    static const std::vector<Unit> angles{
        {{"deg", "degree"}, 1},
        {{"rad", "radian"}, radian},
        {{"mrad", "milliradian"}, radian / 1000},
        {{"mm", "cm", "m", "in", "inch", "inches", "meter", "metre", "millimeter", "millimetre"}, 0}};
    static const std::vector<Unit> times{{{"s", "sec", "second"}, 1},
                                         {{"ms", "msec", "millisecond"}, 1e-3},
                                         {{"us", "usec", "microsecond"}, 1e-6},
                                         {{"ns", "nsec", "nanosecond"}, 1e-9}};
    static const std::array<Quantity, 3> all{
        {{{"elevation", "altitude", "vertical"}, angles, {-90, 90}, &Beam::elevation},
         {{"azimuth", "horizontal"}, angles, {-max_azimuth, max_azimuth}, &Beam::azimuth},
         {{"delay", "time", "firing"}, times, {0, longest_sweep}, &Beam::delay}}};
    return all;
}

/// Removes one of the words from the front of `text`, if it can.
bool take_one_of(std::string_view& text, const Words& words) {
    const auto found =
        std::ranges::find_if(words, [&](std::string_view word) { return text.starts_with(word); });
    if (found != words.end()) text.remove_prefix(found->size());
    return found != words.end();
}

/// `rest` is what follows the first word of a heading: words that add nothing, and then any unit.
std::optional<double> scale_in(std::string_view rest, const Quantity& quantity) {
    while (!rest.empty()) {
        for (const auto& [names, scale] : quantity.units) {
            const std::string_view singular =
                rest.substr(0, rest.size() - (rest.size() > 3 && rest.ends_with('s') ? 1 : 0));
            if (std::ranges::count(names, rest) + std::ranges::count(names, singular) != 0) return scale;
        }
        if (!take_one_of(rest, quantity.words) &&
            !take_one_of(rest, {"angle", "offset", "correction", "in", "s"}))
            return std::nullopt;
    }
    return 1;
}

struct Heading {
    const Quantity* quantity = nullptr;  ///< Null for a column that is ignored.
    std::optional<double> scale;         ///< Empty unless every word is understood.
};

Heading read_heading(std::string_view text) {
    std::string name(text);
    for (const std::string_view micro : {"\xB5", "\xCE\xBC"}) {
        if (const std::size_t at = name.find(micro); at != std::string::npos) name[at] = 'u';
    }
    if (const std::size_t at = name.find('\xB0'); at != std::string::npos) name.replace(at, 1, "deg");
    name = letters_and_digits(name);
    std::string_view rest = name;
    take_one_of(rest, {"beam"});
    const bool is_direction = rest.starts_with("vertical") || rest.starts_with("horizontal");
    for (const Quantity& quantity : quantities()) {
        if (!take_one_of(rest, quantity.words)) continue;
        // Makers give both lengths and angles such names.
        if (is_direction && (rest == "offset" || rest == "correction")) return {&quantity, std::nullopt};
        const std::optional<double> scale = scale_in(rest, quantity);
        return scale == 0 ? Heading{} : Heading{&quantity, scale};
    }
    return {};
}

bool names_elevation(const Fields& headings) {
    return std::ranges::any_of(
        headings, [](std::string_view text) { return read_heading(text).quantity == quantities().data(); });
}

bool is_known_heading(std::string_view text) {
    return read_heading(text).scale.has_value();
}

struct Column {
    const Quantity* quantity;
    std::size_t field;
    double scale = 1;
};

struct Layout {
    char separator = '\t';
    std::size_t width = 0;
    std::vector<Column> columns;
};

Layout layout_under(const TextFile& file, const Fields& headings, char separator) {
    Layout layout{separator, headings.size()};
    for (std::size_t field = 0; field < headings.size(); ++field) {
        const auto [quantity, scale] = read_heading(headings[field]);
        if (quantity == nullptr) continue;
        if (!scale) {
            Words units;
            for (const Unit& unit : quantity->units) {
                if (unit.scale != 0) units.push_back(unit.names[0]);
            }
            file.fail_at(headings[field],
                         fmt::format("the heading {} is unclear: if it is the {}, its unit must be one of "
                                     "{}; if not, rename it",
                                     excerpt(headings[field]), quantity->words[0], fmt::join(units, ", ")));
        }
        if (std::ranges::count(layout.columns, quantity, &Column::quantity) != 0)
            file.fail_at(headings[field], fmt::format("there are two columns for {}", quantity->words[0]));
        layout.columns.push_back({quantity, field, *scale});
    }
    return layout;
}

char separator_in(std::string_view line) {
    for (const char mark : separators) {
        if (line.find(mark) != std::string_view::npos) return mark;
    }
    return separators[0];
}

/// Blanks do not part a heading from its unit in brackets.
Fields split_line(std::string_view line, char separator) {
    Fields parts, fields;
    take_row(line, separator, parts);
    for (const std::string_view part : parts) {
        if (separator == blanks && !fields.empty() && unit_start(part) == 0) {
            fields.back() = {fields.back().begin(), part.end()};
        } else {
            fields.push_back(part);
        }
    }
    return fields;
}

/// Removes lines up to the next row, and returns that, still in `rest`. Comments go to `comments`, without
/// the #.
std::string_view next_row(std::string_view& rest, Fields& comments) {
    for (; !rest.empty(); take_line(rest)) {
        std::string_view after = rest;
        const std::string_view line = take_line(after);
        if (is_comment(line)) {
            comments.push_back(line.substr(line.find('#') + 1));
        } else if (line.find_first_not_of(" \t,;|") != std::string_view::npos) {
            return line;
        }
    }
    return {};
}

/// The layout that a line gives the table, if it is a header. A comment may also be prose, so it must fit
/// `row`.
std::optional<Layout> layout_from(const TextFile& file, std::string_view line, std::string_view row,
                                  bool may_be_prose) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const char separator = separator_in(line);
    const Fields headings = split_line(line, separator);
    const std::size_t width = split_line(row, separator).size();
    const bool fits_own = headings.size() == split_line(row, separator_in(row)).size();
    // Blanks may part the words of a lone heading.
    if (separator == blanks && width == 1 && names_elevation({line}) &&
        (is_known_heading(line) || (!fits_own && (!may_be_prose || headings.size() <= 2))))
        return layout_under(file, {line}, separator);
    if (!names_elevation(headings)) return std::nullopt;
    if (headings.size() != width && fits_own) return layout_under(file, headings, separator_in(row));
    if (headings.size() != width && may_be_prose && !std::ranges::all_of(headings, is_known_heading))
        return std::nullopt;
    return layout_under(file, headings, separator);
}

std::string_view without_degree_sign(std::string_view field) {
    for (const std::string_view sign : {"\xC2\xB0", "\xB0"}) {
        if (field.ends_with(sign)) return field.substr(0, field.size() - sign.size());
    }
    return field;
}

/// Removes the header, and the comments above the table, from the front of `rest`.
Layout take_layout(const TextFile& file, std::string_view& rest) {
    Fields comments;
    const std::string_view first = next_row(rest, comments);
    if (first.empty()) return {};
    if (const char mark = first[first.find_first_not_of(" \t")]; mark == '{' || mark == '[')
        file.fail_at(first,
                     "this looks like JSON, but a table is expected, such as CSV with the column elevation");
    std::string_view body = rest;
    take_line(body);
    Fields later_comments;
    if (const auto layout = layout_from(file, first, next_row(body, later_comments), false)) {
        rest = body;
        return *layout;
    }
    for (const std::string_view comment : std::views::reverse(comments)) {
        if (const auto layout = layout_from(file, comment, first, true)) return *layout;
    }
    const Fields fields = split_line(first, separator_in(first));
    if (fields.empty() || fields.size() > quantities().size() ||
        !parse_comma_number(without_degree_sign(fields[0]))) {
        file.fail_at(first,
                     "beams need a header with the column elevation, or else only the numbers elevation, "
                     "azimuth and delay");
    }
    Layout layout{separator_in(first), fields.size()};
    for (std::size_t field = 0; field < fields.size(); ++field)
        layout.columns.push_back({&quantities()[field], field});
    return layout;
}

Beam parse_beam(const TextFile& file, const Fields& fields, const Layout& layout) {
    if (fields.size() > layout.width) {
        file.fail_at(fields[0], fmt::format("the row has {} values, but the table has {} columns",
                                            fields.size(), layout.width));
    }
    Beam beam;
    for (const auto& [quantity, index, scale] : layout.columns) {
        const std::string_view field = index < fields.size() ? fields[index] : "";
        const bool is_in_degrees = scale == 1 && quantity->member != &Beam::delay;
        const std::optional<double> value =
            parse_comma_number(is_in_degrees ? without_degree_sign(field) : field);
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
