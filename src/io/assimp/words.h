// Lines and words of text.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

namespace tetray::assimp {

inline bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

inline std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Removes the first line from `text`, and gives it without its LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    return line;
}

/// Removes the first word from `text`. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
    const auto start = std::ranges::find_if_not(text, is_blank);
    const auto end = std::find_if(start, text.end(), is_blank);
    text = {end, text.end()};
    return {start, end};
}

/// Absent unless the whole word is a number that fits.
template <class T>
std::optional<T> to_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    T value{};
    const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
    return status == std::errc() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

}  // namespace tetray::assimp
