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

struct Type {
    enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

    std::size_t bytes = 0;
    Kind kind = Kind::real;
};

struct PlyProperty {
    std::size_t length_bytes = 0;  ///< Zero unless it is a list.
    Type type;
    bool is_corner_uvs = false;
    double Vec3d::* coordinate = nullptr;  ///< Set for a vertex's x, y and z.
};

struct Element {
    std::string_view name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;
};

Type type_named(std::string_view type) {
    static const std::map<std::string_view, std::size_t> sizes{
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    if (!sizes.contains(type)) fail("the header has the unknown type {:?}", type);
    const bool is_real = type.starts_with("float") || type == "double";
    using enum Type::Kind;
    return {sizes.at(type), is_real ? real : type.starts_with('u') ? unsigned_integer : signed_integer};
}

double Vec3d::* coordinate_named(std::string_view name) {
    return name == "x" ? &Vec3d::x : name == "y" ? &Vec3d::y : name == "z" ? &Vec3d::z : nullptr;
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

double read_number(std::string_view bytes, Type type, Encoding encoding) {
    const std::uint64_t bits = read_integer(bytes, type.bytes, encoding);
    if (type.bytes == sizeof(double)) return std::bit_cast<double>(bits);
    if (type.kind == Type::Kind::real) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const std::uint64_t sign = type.kind == Type::Kind::signed_integer ? 1ULL << (8 * type.bytes - 1) : 0;
    return static_cast<double>(bits ^ sign) - static_cast<double>(sign);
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
            const std::size_t length_bytes = is_list ? type_named(take_word(line)).bytes : 0;
            const Type type = type_named(is_list ? take_word(line) : word);
            const bool is_corner_uvs = is_list && type.bytes == sizeof(float) && trim(line) == "texcoord";
            const auto coordinate =
                elements.back().name == "vertex" && !is_list ? coordinate_named(take_word(line)) : nullptr;
            elements.back().properties.push_back({length_bytes, type, is_corner_uvs, coordinate});
        }
    }
    fail("the file is cut short: its header does not end");
}

/// These two remove one item of `element` from `body`, and say whether all of it was there.
bool take_text(std::string_view& body, const Element& element, PlyFile& ply) {
    std::string_view line;
    while (line.empty() && !body.empty()) line = trim(take_line(body));
    ply.bytes.append(line).append("\n");
    for (const PlyProperty& property : element.properties) {
        const auto length = property.length_bytes == 0 ? 1 : to_number<std::size_t>(take_word(line));
        if (!length) return false;
        for (std::size_t i = 0; i < *length; ++i) {
            const auto value = to_number<double>(take_word(line));
            if (!value) return false;
            if (property.is_corner_uvs) ply.corner_uvs.push_back(static_cast<float>(*value));
            if (property.coordinate != nullptr) ply.positions.back().*property.coordinate = *value;
        }
    }
    return !element.properties.empty();
}

bool take_binary(std::string_view& body, const Element& element, Encoding encoding, PlyFile& ply) {
    for (const auto& [length_bytes, type, is_corner_uvs, coordinate] : element.properties) {
        if (body.size() < length_bytes) return false;
        const std::uint64_t length = length_bytes == 0 ? 1 : read_integer(body, length_bytes, encoding);
        body.remove_prefix(length_bytes);
        if (body.size() / type.bytes < length) return false;
        for (std::size_t i = 0; is_corner_uvs && i < length; ++i) {
            const std::uint32_t bits = read_integer(body.substr(i * type.bytes), type.bytes, encoding);
            ply.corner_uvs.push_back(std::bit_cast<float>(bits));
        }
        if (coordinate != nullptr) ply.positions.back().*coordinate = read_number(body, type, encoding);
        body.remove_prefix(length * type.bytes);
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
            if (element.name == "vertex") ply.positions.emplace_back();
            if (is_text ? take_text(body, element, ply) : take_binary(body, element, encoding, ply)) continue;
            fail("the file is cut short or damaged at {} {} of {}", element.name, item, element.count);
        }
    }
    if (!has_faces) fail("the scene has no triangles");
    return ply;
}

}  // namespace tetray::assimp
