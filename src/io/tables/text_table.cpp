#include "io/tables/text_table.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/fail.h"

namespace tetray {
namespace {

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/// The quote that closes a field whose content starts at `at`, or `end`. Two quotes in a row stand for one.
const char* find_closing_quote(const char* at, const char* end) {
    while ((at = std::find(at, end, '"')) != end && at + 1 != end && at[1] == '"') at += 2;
    return at;
}

/// Whether text that starts with # goes on like "#N/A", "#DIV/0!", "#NV;" or "####,".
bool starts_with_error_cell(std::string_view text) {
    const std::size_t end = text.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return end > 1 && end < text.size() &&
           std::string_view("/!?,;|\t").find(text[end]) != std::string_view::npos;
}

}  // namespace

TextFile TextFile::checked(std::string_view advice) const {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.find('\0') != std::string_view::npos) fail("{}: not UTF-8 text; {}", name, advice);
    return {name, text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)};
}

void TextFile::fail_at(std::string_view part, std::string_view message) const {
    std::size_t line = 1;
    for (std::string_view rest = text; !rest.empty(); ++line) {
        const std::string_view content = take_line(rest);
        if (part.data() <= content.data() + content.size()) break;
    }
    fail("{}: line {}: {}", name, line, message);
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    return line;
}

bool take_row(std::string_view& text, char separator, Fields& fields) {
    const char other_separator = separator == blanks ? '\t' : separator;
    const auto is_padding = [=](char letter) {
        return is_blank(letter) && (letter != '\t' || separator != '\t');
    };
    const auto ends_field = [=](char letter) {
        return letter == separator || letter == other_separator || is_line_end(letter);
    };
    fields.clear();
    const char* const end = text.data() + text.size();
    const char* at = text.data();
    for (;; ++at) {
        const char* first = std::find_if_not(at, end, is_padding);
        const char* closing = nullptr;
        if (first != end && *first == '"') closing = find_closing_quote(first + 1, end);
        if (closing == end) return false;
        at = std::find_if(closing != nullptr ? closing : first, end, ends_field);
        const char* last = at;
        while (last != first && is_padding(last[-1])) --last;
        if (closing != nullptr && closing + 1 == last) {
            first = std::find_if_not(first + 1, closing, is_blank);
            for (last = closing; last != first && is_blank(last[-1]);) --last;
        }
        fields.emplace_back(first, last);
        if (at == end || is_line_end(*at)) break;
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    text = {at, end};
    take_line(text);
    return true;
}

bool is_comment(std::string_view line) {
    line = {std::ranges::find_if_not(line, is_blank), line.end()};
    return line.starts_with('#') && !starts_with_error_cell(line);
}

std::optional<double> parse_number(std::string_view field) {
    if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size()) return std::nullopt;
    return value;
}

std::optional<double> parse_comma_number(std::string_view field) {
    std::string with_point(field);
    std::ranges::replace(with_point, ',', '.');
    return parse_number(with_point);
}

bool could_mark_thousands(std::string_view field) {
    constexpr std::size_t group = 3;
    if (field.starts_with('+') || field.starts_with('-')) field.remove_prefix(1);
    const std::size_t comma = field.find(',');
    return comma >= 1 && comma <= group && field.size() == comma + 1 + group && field[0] != '0' &&
           field.find_first_of("eE") == std::string_view::npos;
}

std::string letters_and_digits(std::string_view text) {
    std::string kept;
    for (const unsigned char letter : text) {
        if (std::isalnum(letter) != 0) kept.push_back(static_cast<char>(std::tolower(letter)));
    }
    return kept;
}

std::size_t unit_start(std::string_view heading) {
    return std::min(heading.find_first_of("(["), heading.size());
}

std::string excerpt(std::string_view field) {
    constexpr std::size_t longest = 60;
    return fmt::format("{:?}{}", field.substr(0, longest), field.size() > longest ? "..." : "");
}

}  // namespace tetray
