#include "io/assimp/stl_file.h"

#include <cstdint>
#include <cstring>

#include "core/fail.h"
#include "io/assimp/words.h"

namespace tetray::assimp {
namespace {

constexpr std::size_t count_at = 80;
constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

/// A binary header may start with "solid" too, but the count after it has a zero byte.
bool is_text(std::string_view file) {
    const std::string_view head = file.substr(0, header_bytes);
    return trim(head).starts_with("solid") && head.find('\0') == std::string_view::npos;
}

}  // namespace

void check_whole_stl(std::string_view file) {
    if (is_text(file)) {
        const std::size_t end = file.rfind("endsolid");
        if (end != std::string_view::npos && file.find("vertex ", end) == std::string_view::npos) return;
    }
    if (file.find('\0') == std::string_view::npos || file.size() < header_bytes) {
        fail("the file is cut short or is not STL: it has neither a binary header nor a last \"endsolid\"");
    }
    std::uint32_t count = 0;
    std::memcpy(&count, &file[count_at], sizeof(count));
    if (count == 0) fail("the scene has no triangles");
    if (const std::uint64_t size = header_bytes + count * triangle_bytes; size != file.size()) {
        fail("the file is cut short or damaged: {} triangles take {} bytes, but it has {}", count, size,
             file.size());
    }
}

std::vector<Vec3d> read_stl_corners(std::string_view file) {
    std::vector<Vec3d> corners;
    if (!is_text(file)) {
        for (std::size_t at = header_bytes; at + triangle_bytes <= file.size(); at += triangle_bytes) {
            std::array<Vec3, 4> facet{};  // Its normal comes first.
            std::memcpy(facet.data(), &file[at], sizeof(facet));
            for (const Vec3 corner : Span(facet).last(3)) corners.push_back(to_double(corner));
        }
        return corners;
    }
    while (!file.empty()) {
        if (take_word(file) != "vertex") continue;
        // The word may also be in the solid's name.
        const auto x = to_number<double>(take_word(file));
        const auto y = x ? to_number<double>(take_word(file)) : std::nullopt;
        const auto z = y ? to_number<double>(take_word(file)) : std::nullopt;
        if (x && y && z) corners.push_back({*x, *y, *z});
    }
    return corners;
}

}  // namespace tetray::assimp
