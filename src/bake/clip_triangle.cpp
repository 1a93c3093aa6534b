// Six families of parallel planes bound the tetrahedra: x, y, z, x - y, y - z and z - x at whole cells. A cut
// is computed in integers from the edge's ends in a fixed order, and all its coordinates are rounded by one
// monotone rule. That cannot move a point across any of the planes.
#include "bake/clip_triangle.h"

#include <algorithm>

namespace tetray {
namespace {

constexpr int family_count = 6;

struct Vertex {
    LatticePoint point;
    Vec3 source_weights;
};

struct Polygon {
    /// A triangle gains at most one vertex from each side of each family.
    static constexpr int capacity = 3 + 2 * family_count + 1;

    std::array<Vertex, capacity> vertices;
    int size = 0;

    void add(const Vertex& vertex) { vertices[size++] = vertex; }
};

std::int32_t height(const LatticePoint& point, int family) {
    return family < 3 ? point[family] : point[family - 3] - point[(family - 2) % 3];
}

/// The lowest plane of a family that has vertices strictly on both sides; `found` says whether there is one.
struct Plane {
    std::int32_t level;
    bool found;

    Plane(const Polygon& polygon, int family) {
        std::int32_t lowest = height(polygon.vertices[0].point, family);
        std::int32_t highest = lowest;
        for (int i = 1; i < polygon.size; ++i) {
            lowest = std::min(lowest, height(polygon.vertices[i].point, family));
            highest = std::max(highest, height(polygon.vertices[i].point, family));
        }
        const std::int32_t excess = lowest % lattice_steps;
        level = lowest - excess + (excess < 0 ? 0 : lattice_steps);
        found = level < highest;
    }
};

/// Where the edge from a vertex `depth` below a plane to one `rise` above it meets the plane.
Vertex cut(const Vertex& below, std::int64_t depth, const Vertex& above, std::int64_t rise) {
    const std::int64_t span = depth + rise;
    Vertex result;
    for (int axis = 0; axis < 3; ++axis) {
        // Coordinates are not negative, so this rounds halves up.
        const std::int64_t sum = below.point[axis] * rise + above.point[axis] * depth;
        result.point[axis] = static_cast<std::int32_t>((2 * sum + span) / (2 * span));
    }
    const float share = static_cast<float>(depth) / static_cast<float>(span);
    result.source_weights = below.source_weights + (above.source_weights - below.source_weights) * share;
    return result;
}

PackedPoint to_local(const LatticePoint& point, const LatticeTetrahedron& tetrahedron) {
    PackedPoint packed = 0;
    for (int step = 0; step < 3; ++step) {
        const int axis = axis_orders[tetrahedron.order][step];
        packed |= static_cast<PackedPoint>(point[axis] - tetrahedron.cell[axis] * lattice_steps) << 16 * step;
    }
    return packed;
}

std::array<std::uint16_t, 2> quantize(Vec3 weights) {
    const auto steps = [](float weight) {
        return static_cast<std::uint16_t>(std::rint(min(max(weight, 0), 1) * source_weight_steps));
    };
    return {steps(weights.y), steps(weights.z)};
}

/// A piece with three distinct corners stays even if they are in line: posed, it may fill a crack.
void add_piece(const Piece& piece, std::vector<Piece>& pieces) {
    const auto& [a, b, c] = piece.corners;
    if (a != b && b != c && c != a) pieces.push_back(piece);
}

struct Slicer {
    const Lattice& lattice;
    const PolygonSink& sink;
    bool is_clipped = false;
    bool is_reversed = false;

    /// Cuts by the planes of `family` and of all later ones.
    void slice(Polygon polygon, int family) {
        while (family < family_count) {
            const Plane plane(polygon, family);
            if (!plane.found) {
                ++family;
                continue;
            }
            Polygon below, above;
            if (!split(polygon, family, plane.level, below, above)) return slice_fan(polygon, family);
            slice(below, family + 1);
            polygon = above;
        }
        emit(polygon);
    }

    /// False if rounding has bent the polygon so that it meets the plane at other than two points.
    static bool split(const Polygon& polygon, int family, std::int32_t level, Polygon& below,
                      Polygon& above) {
        if (polygon.size == Polygon::capacity) return false;
        int meetings = 0;
        for (int i = 0; i < polygon.size; ++i) {
            const Vertex& from = polygon.vertices[i];
            const Vertex& to = polygon.vertices[i + 1 < polygon.size ? i + 1 : 0];
            const std::int64_t start = height(from.point, family) - level;
            const std::int64_t end = height(to.point, family) - level;
            const bool crosses = start * end < 0;
            if ((start == 0 || crosses) && ++meetings > 2) return false;
            if (start <= 0) below.add(from);
            if (start >= 0) above.add(from);
            if (!crosses) continue;
            const Vertex middle = start < 0 ? cut(from, -start, to, end) : cut(to, -end, from, start);
            below.add(middle);
            above.add(middle);
        }
        return true;
    }

    void slice_fan(const Polygon& polygon, int family) {
        for (int i = 2; i < polygon.size; ++i) {
            slice({{polygon.vertices[0], polygon.vertices[i - 1], polygon.vertices[i]}, 3}, family);
        }
    }

    void emit(const Polygon& polygon) const {
        LatticePoint sum{};
        for (int i = 0; i < polygon.size; ++i) {
            for (int axis = 0; axis < 3; ++axis) sum[axis] += polygon.vertices[i].point[axis];
        }
        const LatticeTetrahedron tetrahedron = lattice.locate(sum, polygon.size);
        std::array<PolygonCorner, Polygon::capacity> corners;
        for (int i = 0; i < polygon.size; ++i) {
            const Vertex& vertex = polygon.vertices[is_reversed && i > 0 ? polygon.size - i : i];
            corners[i] = {to_local(vertex.point, tetrahedron), vertex.source_weights};
        }
        sink(lattice.key(tetrahedron), Span(corners).first(polygon.size), is_clipped);
    }
};

}  // namespace

SnappedVertex snap_vertex(const Lattice& lattice, Vec3 position) {
    const LatticePoint point = lattice.snap(position);
    const LatticeTetrahedron tetrahedron = lattice.locate(point, 1);
    return {point, lattice.key(tetrahedron), to_local(point, tetrahedron)};
}

void clip_triangle(const Lattice& lattice, const std::array<SnappedVertex, 3>& corners,
                   std::uint32_t source_triangle, std::vector<Piece>& pieces) {
    const auto& [a, b, c] = corners;
    if (a.tetrahedron_key == b.tetrahedron_key && b.tetrahedron_key == c.tetrahedron_key)
        return add_piece({{a.local, b.local, c.local}, {}, source_triangle, a.tetrahedron_key, false},
                         pieces);

    slice_triangle(
        lattice, corners,
        [&pieces, source_triangle](std::uint32_t key, Span<const PolygonCorner> polygon, bool is_clipped) {
            add_pieces(polygon, source_triangle, key, is_clipped, pieces);
        });
}

void add_pieces(Span<const PolygonCorner> corners, std::uint32_t source_triangle,
                std::uint32_t tetrahedron_key, bool is_clipped, std::vector<Piece>& pieces) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        const PolygonCorner &a = corners[0], &b = corners[i - 1], &c = corners[i];
        add_piece({{a.local, b.local, c.local},
                   {quantize(a.source_weights), quantize(b.source_weights), quantize(c.source_weights)},
                   source_triangle,
                   tetrahedron_key,
                   is_clipped},
                  pieces);
    }
}

void slice_triangle(const Lattice& lattice, const std::array<SnappedVertex, 3>& corners,
                    const PolygonSink& sink) {
    Polygon triangle;
    triangle.add({corners[0].point, {1, 0, 0}});
    triangle.add({corners[1].point, {0, 1, 0}});
    triangle.add({corners[2].point, {0, 0, 1}});
    Slicer slicer{lattice, sink};
    for (int family = 0; family < family_count; ++family) slicer.is_clipped |= Plane(triangle, family).found;
    if (!slicer.is_clipped) return slicer.emit(triangle);

    // Sorted corners make coincident triangles fall into the same pieces, however they were listed.
    for (const int first : {0, 1, 0}) {
        if (triangle.vertices[first + 1].point < triangle.vertices[first].point) {
            std::swap(triangle.vertices[first], triangle.vertices[first + 1]);
            slicer.is_reversed = !slicer.is_reversed;
        }
    }
    slicer.slice(triangle, 0);
}

}  // namespace tetray
