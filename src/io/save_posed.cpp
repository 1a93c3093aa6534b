#include "io/save_posed.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/fail.h"
#include "io/files.h"

namespace tetray {
namespace {

/// Gathers small writes, which cost a stream far more than a copy.
class Writer {
public:
    explicit Writer(const std::filesystem::path& path) : file_(path) {}

    fmt::appender text() {
        drain_if_full();
        return {buffer_};
    }

    template <class T>
    void bytes(const T& value) {
        static_assert(std::endian::native == std::endian::little);
        const char* first = reinterpret_cast<const char*>(&value);
        buffer_.append(first, first + sizeof(value));
        drain_if_full();
    }

    void finish() {
        drain();
        file_.finish();
    }

private:
    static constexpr std::size_t block_bytes = 1 << 18;

    void drain_if_full() {
        if (buffer_.size() >= block_bytes) drain();
    }

    void drain() {
        const auto size = static_cast<std::streamsize>(buffer_.size());
        if (!file_.stream().write(buffer_.data(), size)) file_.finish();  // It throws, with the reason.
        buffer_.clear();
    }

    OutputFile file_;
    fmt::memory_buffer buffer_;
};

/// Calls `visit(mesh, first_vertex)` for each copy, with vertices numbered through the scene.
template <class Visit>
void for_each_copy(const Scene& scene, PosedPart part, const Visit& visit) {
    std::uint32_t first_vertex = 0;
    for (const Copies& copies : scene.copies()) {
        if (part == &Copies::posed_cage && copies.form() != Form::cage) continue;
        for (std::size_t copy = 0; copy < copies.size(); ++copy) {
            const Mesh mesh = (copies.*part)(copy);
            visit(mesh, first_vertex);
            first_vertex += mesh.positions.size();
        }
    }
}

void write_ply(const Scene& scene, PosedPart part, const MeshSize& size, Writer& out) {
    fmt::format_to(out.text(),
                   FMT_COMPILE("ply\nformat binary_little_endian 1.0\n"
                               "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                               "element face {}\nproperty list uchar int vertex_indices\nend_header\n"),
                   size.vertices, size.triangles);
    for_each_copy(scene, part, [&](const Mesh& mesh, std::uint32_t /*first_vertex*/) {
        for (const Vec3& position : mesh.positions) out.bytes(position);
    });
    for_each_copy(scene, part, [&](const Mesh& mesh, std::uint32_t first) {
        for (const auto& [a, b, c] : mesh.triangles) {
            out.bytes(std::uint8_t{3});
            out.bytes(Triangle{first + a, first + b, first + c});
        }
    });
}

void write_obj(const Scene& scene, PosedPart part, Writer& out) {
    for_each_copy(scene, part, [&](const Mesh& mesh, std::uint32_t first_vertex) {
        for (const auto& [x, y, z] : mesh.positions)
            fmt::format_to(out.text(), FMT_COMPILE("v {} {} {}\n"), x, y, z);
        const std::uint32_t first = first_vertex + 1;
        for (const auto& [a, b, c] : mesh.triangles)
            fmt::format_to(out.text(), FMT_COMPILE("f {} {} {}\n"), first + a, first + b, first + c);
    });
}

}  // namespace

void check_saved_size(const MeshSize& at_least, const std::filesystem::path& path) {
    for (const auto& [what, count] :
         {std::pair("triangles", at_least.triangles), std::pair("vertices", at_least.vertices)}) {
        if (count <= max_model_size) continue;
        fail("{}: it would hold at least {} {}, but the limit is {}", path.string(), count, what,
             max_model_size);
    }
}

MeshSize save_posed(const Scene& scene, PosedPart part, const std::filesystem::path& path) {
    MeshSize size;
    for_each_copy(scene, part, [&](const Mesh& mesh, std::uint32_t /*first_vertex*/) {
        size.vertices += mesh.positions.size();
        size.triangles += mesh.triangles.size();
        check_saved_size(size, path);
    });
    Writer out(path);
    if (lower_case_extension(path) == ".obj") {
        write_obj(scene, part, out);
    } else {
        write_ply(scene, part, size, out);
    }
    out.finish();
    return size;
}

}  // namespace tetray
