#include "io/gltf/uri.h"

#include <cctype>
#include <charconv>

#include "io/files.h"
#include "io/named_files.h"

namespace tetray::gltf {
namespace {

/// A `%` that two hexadecimal digits do not follow stands for itself: exporters often encode nothing.
std::string decode_percents(std::string_view text) {
    std::string decoded;
    decoded.reserve(text.size());
    for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
        const std::string_view digits = text.substr(at + 1, 2);
        unsigned char byte = 0;
        const bool is_escape =
            std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2;
        decoded.append(text.substr(0, at)).push_back(is_escape ? static_cast<char>(byte) : '%');
        text.remove_prefix(at + (is_escape ? 3 : 1));
    }
    return decoded.append(text);
}

constexpr std::uint8_t not_base64 = 0xFF;

constexpr auto base64_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::uint8_t, 256> values{};
    values.fill(not_base64);
    for (std::size_t value = 0; value < digits.size(); ++value) values[digits[value]] = value;
    return values;
}();

std::string decode_base64(std::string_view text, const Json& uri) {
    std::string bytes(text.size() * 3 / 4, '\0');
    char* next = bytes.data();
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const unsigned char digit : text) {
        if (base64_values[digit] == not_base64) {
            if (digit == '=' || std::isspace(digit) != 0) continue;
            uri.fail("holds {:?}, which is not base64", static_cast<char>(digit));
        }
        bits = bits << 6 | base64_values[digit];
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *next++ = static_cast<char>(bits >> bit_count);
        }
    }
    bytes.resize(next - bytes.data());
    return bytes;
}

std::string read_data_uri(const Json& uri) {
    const std::string_view text = uri.text();
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("is a data URI with no comma");
    const std::string_view header = text.substr(0, comma);
    const std::string data = decode_percents(text.substr(comma + 1));
    return lower_case(header.substr(header.rfind(';') + 1)) == "base64" ? decode_base64(data, uri) : data;
}

}  // namespace

std::filesystem::path named_file(const Json& uri, const std::filesystem::path& folder) {
    if (!scheme_of(uri.text()).empty()) return {};
    std::string name = decode_percents(uri.text());
    std::ranges::replace(name, '\\', '/');  // As some exporters on Windows write it.
    return folder / name;
}

std::string read_uri(const Json& uri, const std::filesystem::path& folder, const LoadOptions& options) {
    const std::string_view text = uri.text();
    const std::string_view scheme = scheme_of(text);
    if (lower_case(scheme) == "data") return read_data_uri(uri);
    if (!scheme.empty() || text.starts_with("//")) {
        uri.fail("is {:?}, but only relative paths and data URIs are read, never URLs", text);
    }
    const std::string name = decode_percents(text);
    if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
        uri.fail("is {:?}, which is not a file name", text);
    }
    const std::filesystem::path file = named_file(uri, folder);
    if (!may_read(file, folder, options)) uri.fail("is {:?}, {}", text, outside_complaint);
    return read_file(file);
}

}  // namespace tetray::gltf
