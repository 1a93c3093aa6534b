// Rows, fields and numbers of delimited text.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tetray {

/// A file's text, which errors can point into.
struct TextFile {
    std::string name;
    std::string_view text;

    /// The same without a byte-order mark. Throws, with the advice, if it is not text.
    TextFile checked(std::string_view advice) const;

    /// Throws "NAME: line N: `message`", for the line on which `part` of the text starts.
    [[noreturn]] void fail_at(std::string_view part, std::string_view message) const;
};

/// The separator that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// In the order tried. A comma may be a decimal mark, and a blank mere padding, so they come last.
inline constexpr std::array separators{'\t', ';', '|', ',', blanks};

using Fields = std::vector<std::string_view>;

/// Removes a line from the front of `text`, and returns it without its end: LF, CR or CRLF.
std::string_view take_line(std::string_view& text);

/// Removes a row from the front of `text`, and splits it. Fields lose their quotes and the blanks around
/// them, and empty ones at the end of the row are dropped. A quoted field may hold separators and line ends.
/// Returns false if a quote is never closed.
bool take_row(std::string_view& text, char separator, Fields& fields);

/// Whether the line starts with #, after any blanks. A spreadsheet's error cell, such as #N/A, starts a row.
bool is_comment(std::string_view line);

/// A number with a decimal point, or "nan" or "inf".
std::optional<double> parse_number(std::string_view field);

/// A number with a decimal comma, as spreadsheets in much of the world save it.
std::optional<double> parse_comma_number(std::string_view field);

/// Whether the comma in such a number could also mark thousands, as in "1,234".
bool could_mark_thousands(std::string_view field);

/// Those of ASCII, in lower case.
std::string letters_and_digits(std::string_view text);

/// Where a unit starts in a heading such as "ox (m)" or "time [s]".
std::size_t unit_start(std::string_view heading);

/// The field in quotes and on one line, cut short if it is long.
std::string excerpt(std::string_view field);

}  // namespace tetray
