#include "io/assimp/ply_file.h"

#include <bit>
#include <map>
#include <vector>

#include "core/fail.h"
#include "io/assimp/words.h"
#include "io/files.h"
#include "tetray/model.h"

namespace tetray::assimp {
namespace {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

struct Property {
    std::size_t length_bytes = 0;  ///< Zero unless it is a list.
    std::size_t value_bytes = 0;
    bool is_corner_uvs = false;
};

struct Element {
    std::string_view name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

std::size_t bytes_in(std::string_view type) {
    static const std::map<std::string_view, std::size_t> sizes{
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    if (!sizes.contains(type)) fail("the header has the unknown type {:?}", type);
    return sizes.at(type);
}

/// There must be that many bytes.
std::uint64_t read_integer(std::string_view bytes, std::size_t size, Encoding encoding) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        value = value << 8 |
                static_cast<unsigned char>(bytes[encoding == Encoding::big_endian ? i : size - 1 - i]);
    }
    return value;
}

/// Leaves the body in `file`.
std::vector<Element> take_header(std::string_view& file, Encoding& encoding) {
    if (lower_case(trim(take_line(file))) != "ply") fail("not a PLY file: it does not start with \"ply\"");
    std::vector<Element> elements;
    while (!file.empty()) {
        std::string_view line = take_line(file);
        const std::string_view keyword = take_word(line);
        const std::string_view word = take_word(line);
        if (keyword == "end_header") return elements;
        if (file.empty()) break;
        if (keyword == "format" && word != "ascii") {
            encoding = word == "binary_big_endian" ? Encoding::big_endian : Encoding::little_endian;
        } else if (keyword == "element") {
            const auto count = to_number<std::size_t>(trim(line));
            if (!count || *count > max_model_size) {
                fail("the count of {:?} is {:?}, but must be from 0 to {}", word, trim(line), max_model_size);
            }
            elements.push_back({word, *count});
        } else if (keyword == "property" && !elements.empty()) {
            const bool is_list = word == "list";
            const std::size_t length_bytes = is_list ? bytes_in(take_word(line)) : 0;
            const std::size_t value_bytes = bytes_in(is_list ? take_word(line) : word);
            const bool is_corner_uvs = is_list && value_bytes == sizeof(float) && trim(line) == "texcoord";
            elements.back().properties.push_back({length_bytes, value_bytes, is_corner_uvs});
        }
    }
    fail("the file is cut short: its header does not end");
}

/// These two remove one item of `element` from `body`, and say whether all of it was there.
bool take_text(std::string_view& body, const Element& element, PlyFile& ply) {
    std::string_view line;
    while (line.empty() && !body.empty()) line = trim(take_line(body));
    ply.bytes.append(line).append("\n");
    for (const Property& property : element.properties) {
        const auto length = property.length_bytes == 0 ? 1 : to_number<std::size_t>(take_word(line));
        if (!length) return false;
        for (std::size_t i = 0; i < *length; ++i) {
            const auto value = to_number<double>(take_word(line));
            if (!value) return false;
            if (property.is_corner_uvs) ply.corner_uvs.push_back(static_cast<float>(*value));
        }
    }
    return !element.properties.empty();
}

bool take_binary(std::string_view& body, const Element& element, Encoding encoding, PlyFile& ply) {
    for (const auto [length_bytes, value_bytes, is_corner_uvs] : element.properties) {
        if (body.size() < length_bytes) return false;
        const std::uint64_t length = length_bytes == 0 ? 1 : read_integer(body, length_bytes, encoding);
        body.remove_prefix(length_bytes);
        if (body.size() / value_bytes < length) return false;
        for (std::size_t i = 0; is_corner_uvs && i < length; ++i) {
            const std::uint32_t bits = read_integer(body.substr(i * value_bytes), value_bytes, encoding);
            ply.corner_uvs.push_back(std::bit_cast<float>(bits));
        }
        body.remove_prefix(length * value_bytes);
    }
    return !element.properties.empty();
}

}  // namespace

PlyFile read_ply_file(std::string_view file) {
    Encoding encoding = Encoding::text;
    std::string_view body = file;
    const std::vector<Element> elements = take_header(body, encoding);
    const bool is_text = encoding == Encoding::text;
    PlyFile ply{std::string(file.substr(0, file.size() - (is_text ? body.size() : 0)))};
    bool has_faces = false;
    for (const Element& element : elements) {
        has_faces |= element.count > 0 && (element.name == "face" || element.name == "tristrips");
        for (std::size_t item = 0; item < element.count; ++item) {
            if (is_text ? take_text(body, element, ply) : take_binary(body, element, encoding, ply)) continue;
            fail("the file is cut short or damaged at {} {} of {}", element.name, item, element.count);
        }
    }
    if (!has_faces) fail("the scene has no triangles");
    return ply;
}

}  // namespace tetray::assimp
