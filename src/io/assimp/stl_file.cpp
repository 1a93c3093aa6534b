#include "io/assimp/stl_file.h"

#include <cstdint>
#include <cstring>

#include "core/fail.h"
#include "io/assimp/words.h"

namespace tetray::assimp {

void check_whole_stl(std::string_view file) {
    constexpr std::size_t count_at = 80;
    constexpr std::size_t header_bytes = 84;
    constexpr std::size_t triangle_bytes = 50;
    // A binary header may start with "solid" too, but the count after it has a zero byte.
    const std::string_view head = file.substr(0, header_bytes);
    if (trim(head).starts_with("solid") && head.find('\0') == std::string_view::npos) {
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

}  // namespace tetray::assimp
