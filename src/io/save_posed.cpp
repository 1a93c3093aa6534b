#include "io/save_posed.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <utility>

#include "core/fail.h"
#include "io/writer.h"

namespace tetray {
namespace {

/// One part of every copy.
struct Parts {
    AnimatedScene& animated;
    double time;
    PosedPart part;

    /// Calls `visit(mesh, origin, first_vertex)` for each copy, with vertices numbered through the scene.
    template <class Visit>
    void for_each(const Visit& visit) const {
        std::uint32_t first_vertex = 0;
        const std::vector<Copies> objects = animated.scene().copies();
        for (std::size_t object = 0; object < objects.size(); ++object) {
            const Copies& copies = objects[object];
            if (copies.is_stale() || (part == &Copies::posed_cage && copies.form() != Form::cage)) continue;
            if (animated.move_origin_to(object, time)) animated.pose(time);
            const Vec3d origin = animated.scene().origin();
            for (std::size_t copy = 0; copy < copies.size(); ++copy) {
                const Mesh mesh = (copies.*part)(copy);
                visit(mesh, origin, first_vertex);
                first_vertex += mesh.positions.size();
            }
        }
    }
};

bool is_zero(Vec3d origin) {
    return origin == Vec3d{0, 0, 0};
}

void write_ply(const Parts& parts, const MeshSize& size, bool needs_doubles, Writer& out) {
    fmt::format_to(out.text(),
                   "ply\nformat binary_little_endian 1.0\n"
                   "element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n"
                   "element face {2}\nproperty list uchar int vertex_indices\nend_header\n",
                   size.vertices, needs_doubles ? "double" : "float", size.triangles);
    parts.for_each([&](const Mesh& mesh, Vec3d origin, std::uint32_t /*first_vertex*/) {
        for (const Vec3& position : mesh.positions)
            needs_doubles ? out.bytes(origin + to_double(position)) : out.bytes(position);
    });
    parts.for_each([&](const Mesh& mesh, Vec3d /*origin*/, std::uint32_t first) {
        for (const auto& [a, b, c] : mesh.triangles) {
            out.bytes(std::uint8_t{3});
            out.bytes(Triangle{first + a, first + b, first + c});
        }
    });
}

void write_obj(const Parts& parts, Writer& out) {
    const auto write_vertex = [&](const auto& v) {
        fmt::format_to(out.text(), FMT_COMPILE("v {} {} {}\n"), v.x, v.y, v.z);
    };
    parts.for_each([&](const Mesh& mesh, Vec3d origin, std::uint32_t first_vertex) {
        for (const Vec3& position : mesh.positions)
            is_zero(origin) ? write_vertex(position) : write_vertex(origin + to_double(position));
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

MeshSize save_posed(AnimatedScene& scene, double time, PosedPart part, const std::filesystem::path& path) {
    const Parts parts{scene, time, part};
    MeshSize size;
    bool needs_doubles = false;
    parts.for_each([&](const Mesh& mesh, Vec3d origin, std::uint32_t /*first_vertex*/) {
        needs_doubles |= !is_zero(origin);
        size.vertices += mesh.positions.size();
        size.triangles += mesh.triangles.size();
        check_saved_size(size, path);
    });
    Writer out(path);
    if (lower_case_extension(path) == ".obj") {
        write_obj(parts, out);
    } else {
        write_ply(parts, size, needs_doubles, out);
    }
    out.finish();
    return size;
}

}  // namespace tetray
