#include "io/tables/ray_text.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "core/fail.h"
#include "io/tables/ray_layout.h"

namespace tetray {
namespace {

constexpr std::size_t bytes_per_block = std::size_t{1} << 20;

/// The first value seen with each kind of decimal mark. "1,234" is clear only in the light of the others.
struct DecimalMarks {
    std::string_view point;
    std::string_view comma;
    std::string_view comma_or_thousands;

    void add(const DecimalMarks& later) {
        if (point.empty()) point = later.point;
        if (comma.empty()) comma = later.comma;
        if (comma_or_thousands.empty()) comma_or_thousands = later.comma_or_thousands;
    }

    void check(const TextFile& file) const {
        if (comma.empty() && !comma_or_thousands.empty()) {
            file.fail_at(comma_or_thousands,
                         fmt::format("the comma in {} could mark decimals or thousands; write numbers with a "
                                     "decimal point and no other marks",
                                     excerpt(comma_or_thousands)));
        }
        if (!comma.empty() && !point.empty()) {
            file.fail_at(point,
                         fmt::format("{} has a point, but {} has a decimal comma; use one mark throughout",
                                     excerpt(point), excerpt(comma)));
        }
    }
};

/// A run of whole rows, which one thread parses.
class Block {
public:
    explicit Block(std::string_view text) : text_(text) {}

    /// Stops at the first faulty row, and keeps the complaint for `append_to`.
    void parse(const RayLayout& layout) {
        // A first column of labels may hold "#12" or "#ff8000".
        const bool has_labels = std::ranges::count(layout.fields, 0) == 0;
        Fields fields;
        for (std::string_view rest = text_; !rest.empty() && complaint_.empty();) {
            row_ = rest;
            if (has_labels ? rest.starts_with("# ") : is_comment(rest)) {
                take_line(rest);
            } else if (!take_row(rest, layout.separator, fields)) {
                complaint_ = "a quote is never closed";
            } else if (!fields.empty()) {
                parse_row(fields, layout);
            }
        }
    }

    std::size_t size() const { return rays_.size(); }

    void append_to(RayTable& table, DecimalMarks& marks, const TextFile& file) {
        if (!complaint_.empty()) file.fail_at(row_, complaint_);
        table.rays.insert(table.rays.end(), rays_.begin(), rays_.end());
        table.times.insert(table.times.end(), times_.begin(), times_.end());
        marks.add(marks_);
        *this = Block({});
    }

private:
    void parse_row(const Fields& fields, const RayLayout& layout) {
        // Between blanks, a missing value would silently shift those after it.
        if (fields.size() > layout.width || (fields.size() < layout.width && layout.separator == blanks)) {
            complaint_ = fmt::format("the row has {} values, but the table has {} columns", fields.size(),
                                     layout.width);
            return;
        }
        RayRow row{};
        for (std::size_t column = 0; column < layout.fields.size(); ++column) {
            const std::string_view field =
                layout.fields[column] < fields.size() ? fields[layout.fields[column]] : "";
            const std::optional<double> value = parse_value(field);
            if (!value) {
                complaint_ = field.empty() ? fmt::format("{} is missing", ray_columns[column])
                                           : fmt::format("{} is {}, but must be a number such as -1234.5",
                                                         ray_columns[column], excerpt(field));
                return;
            }
            row[column] = *value;
        }
        rays_.push_back(to_ray(row));
        if (layout.fields.size() > time_column) times_.push_back(row[time_column]);
    }

    std::optional<double> parse_value(std::string_view field) {
        if (const auto value = parse_number(field)) {
            if (marks_.point.empty() && field.find('.') != std::string_view::npos) marks_.point = field;
            return value;
        }
        marks_.add(could_mark_thousands(field) ? DecimalMarks{.comma_or_thousands = field}
                                               : DecimalMarks{.comma = field});
        return parse_comma_number(field);
    }

    std::string_view text_;
    std::vector<PreciseRay> rays_;
    std::vector<double> times_;
    DecimalMarks marks_;
    std::string_view row_;  ///< The text from the last row read on.
    std::string complaint_;
};

std::vector<Block> split_into_blocks(std::string_view body) {
    // With quotes about, a line end need not end a row, and only reading from the start tells which do.
    if (body.find('"') != std::string_view::npos) return {Block(body)};
    std::vector<Block> blocks;
    while (!body.empty()) {
        std::string_view rest = body.substr(std::min(bytes_per_block, body.size()));
        take_line(rest);
        blocks.emplace_back(body.substr(0, body.size() - rest.size()));
        body = rest;
    }
    return blocks;
}

}  // namespace

RayTable parse_ray_text(TextFile file) {
    file = file.checked("save the rays as CSV in UTF-8, or as a .npy file");
    const std::optional<RayLayout> layout = find_ray_layout(file);
    if (!layout) return {};
    std::vector<Block> blocks = split_into_blocks(layout->body);
    tbb::parallel_for_each(blocks, [&columns = *layout](Block& block) { block.parse(columns); });

    RayTable table{.ignored_columns = layout->ignored_columns};
    std::size_t count = 0;
    for (const Block& block : blocks) count += block.size();
    table.rays.reserve(count);
    DecimalMarks marks;
    for (Block& block : blocks) block.append_to(table, marks, file);
    marks.check(file);
    return table;
}

}  // namespace tetray
