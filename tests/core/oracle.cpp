#include "core/oracle.h"

#include <algorithm>

namespace tetray::test {
namespace {

using Point = Vector3<double>;

Point widen(Vec3 v) {
    return {v.x, v.y, v.z};
}
Vec3 narrow(Point p) {
    return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

Point place(const Transform& transform, Point p) {
    const auto row = [&](int i) { return dot(widen(transform.linear_row(i)), p) + transform.rows[i].w; };
    return {row(0), row(1), row(2)};
}

/// A polygon's vertex as four weights on a tetrahedron, then two on its source triangle.
using Weights = std::array<double, 6>;

Weights weigh(const std::array<Point, 4>& corners, Point p, double u, double v) {
    const auto volume = [&](int replaced) {
        std::array<Point, 4> q = corners;
        if (replaced >= 0) q[replaced] = p;
        return dot(q[1] - q[0], cross(q[2] - q[0], q[3] - q[0]));
    };
    const double whole = volume(-1);
    return {volume(0) / whole, volume(1) / whole, volume(2) / whole, volume(3) / whole, u, v};
}

/// Sutherland and Hodgman, against one face moved out a little, so that polygons lying in it are kept.
std::vector<Weights> clip(const std::vector<Weights>& polygon, int face) {
    constexpr double overlap = 1e-5;
    std::vector<Weights> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Weights& from = polygon[i];
        const Weights& to = polygon[(i + 1) % polygon.size()];
        if (from[face] >= -overlap) kept.push_back(from);
        if ((from[face] >= -overlap) == (to[face] >= -overlap)) continue;
        const double share = (from[face] + overlap) / (from[face] - to[face]);
        Weights& cut = kept.emplace_back();
        for (std::size_t k = 0; k < cut.size(); ++k) cut[k] = std::lerp(from[k], to[k], share);
    }
    return kept;
}

bool overlap(const Box& a, const Box& b, float slack) {
    const Vec3 gap = max(a.lower - b.upper, b.lower - a.upper);
    return std::max({gap.x, gap.y, gap.z}) <= slack;
}

}  // namespace

void Oracle::add_mesh(Span<const Triangle> triangles, Span<const Vec3> vertices, const Transform& transform) {
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        const auto at = [&](int k) { return place(transform, widen(vertices[triangles[i][k]])); };
        faces_.push_back({{{{at(0), 0, 0}, {at(1), 1, 0}, {at(2), 0, 1}}}, instances_, i});
    }
    ++instances_;
}

void Oracle::add_cage(const Asset& asset, Span<const Vec3> posed_cage, const Transform& transform) {
    const Mesh& mesh = asset.model().mesh;
    const Span<const Vec3> rest_cage = asset.cage_vertices();
    std::vector<Box> boxes(mesh.triangles.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (const std::uint32_t vertex : mesh.triangles[i]) boxes[i].grow(mesh.positions[vertex]);
    }
    for (const Tetrahedron& ids : asset.cage_tetrahedra()) {
        Box box;
        std::array<Point, 4> rest;
        for (int k = 0; k < 4; ++k) box.grow(narrow(rest[k] = widen(rest_cage[ids[k]])));
        const auto carry = [&](const Weights& w) {
            Point sum{0, 0, 0};
            for (int k = 0; k < 4; ++k) sum += widen(posed_cage[ids[k]]) * w[k];
            return Corner{place(transform, sum), w[4], w[5]};
        };
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            if (!overlap(box, boxes[i], 1e-4F * max_abs(box.extent()))) continue;
            const auto at = [&](int k) { return widen(mesh.positions[mesh.triangles[i][k]]); };
            std::vector<Weights> polygon{weigh(rest, at(0), 0, 0), weigh(rest, at(1), 1, 0),
                                         weigh(rest, at(2), 0, 1)};
            for (int face = 0; face < 4; ++face) polygon = clip(polygon, face);
            for (std::size_t k = 2; k < polygon.size(); ++k) {
                faces_.push_back(
                    {{carry(polygon[0]), carry(polygon[k - 1]), carry(polygon[k])}, instances_, i});
            }
        }
    }
    ++instances_;
}

void Oracle::add(const Posed& posed, const Transform& transform) {
    if (posed.scene.copies().front().form() == Form::cage)
        return add_cage(posed.asset, posed.vertices, transform);
    add_mesh(posed.asset.model().mesh.triangles, posed.vertices, transform);
}

double Oracle::distance(Vec3 point) const {
    const Point p = widen(point);
    double square = infinity;
    for (const Face& face : faces_) {
        const auto at = [&](int k) { return face.corners[k % 3].position; };
        const Point normal = cross(at(1) - at(0), at(2) - at(0));
        bool is_above = dot(normal, normal) > 0;
        for (int k = 0; k < 3; ++k) {
            const Point edge = at(k + 1) - at(k), to = p - at(k);
            const Point off = to - edge * std::clamp(dot(to, edge) / (dot(edge, edge) + 1e-300), 0.0, 1.0);
            square = std::min(square, dot(off, off));
            is_above = is_above && dot(cross(edge, to), normal) > 0;
        }
        if (is_above) square = std::min(square, std::pow(dot(p - at(0), normal), 2) / dot(normal, normal));
    }
    return std::sqrt(square);
}

Box Oracle::bounds() const {
    Box box;
    for (const Face& face : faces_) {
        for (const Corner& corner : face.corners) box.grow(narrow(corner.position));
    }
    return box;
}

/// Moller and Trumbore. The hit's `piece` is the face.
Hit Oracle::closest(Point origin, Point direction, const Ray& ray) const {
    Hit best;
    for (const Face& face : faces_) {
        const auto& [a, b, c] = face.corners;
        const Point first = b.position - a.position, second = c.position - a.position;
        const Point normal = cross(first, second), offset = a.position - origin;
        const Point sweep = cross(offset, direction);
        const double scale = 1 / dot(normal, direction);
        const double u = dot(sweep, second) * scale, v = -dot(sweep, first) * scale;
        if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
        const auto t = static_cast<float>(dot(normal, offset) * scale);
        if (!(t > ray.tmin && t <= ray.tmax && t < best.t)) continue;
        best = {t,
                face.instance,
                face.triangle,
                static_cast<float>(a.u + (b.u - a.u) * u + (c.u - a.u) * v),
                static_cast<float>(a.v + (b.v - a.v) * u + (c.v - a.v) * v),
                static_cast<std::uint32_t>(&face - faces_.data())};
    }
    return best;
}

bool Oracle::is_clear_cut(const Ray& ray, const Hit& expected, double reach) const {
    const Vec3 side = normalize(cross(ray.direction, {0.3F, 0.8F, 0.5F}));
    const Vec3 up = cross(normalize(ray.direction), side);
    return std::ranges::all_of(
        std::array{side, up * 0.87F - side * 0.5F, up * -0.87F - side * 0.5F}, [&](Vec3 shift) {
            const Hit moved = closest(widen(ray.origin) + widen(shift) * reach, widen(ray.direction), ray);
            return moved.t == expected.t || abs(moved.t - expected.t) * length(ray.direction) < 5 * reach;
        });
}

testing::AssertionResult Oracle::agrees_with(const Scene& scene, Span<const Ray> rays,
                                             double tolerance) const {
    const double reach = tolerance * length(bounds().extent());
    const std::vector<Hit> hits = scene.intersect(rays);
    const std::vector<std::uint8_t> blocked = occluded(scene, rays);
    std::size_t unclear = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Hit expected = closest(widen(rays[i].origin), widen(rays[i].direction), rays[i]);
        const Hit& hit = hits[i];
        bool agrees = (hit.t == expected.t || abs(hit.t - expected.t) * length(rays[i].direction) <= reach) &&
                      (blocked[i] != 0) == static_cast<bool>(expected);
        // Another triangle at the same distance is a tie; on the same one, the weights must name the same
        // point.
        if (agrees && hit && hit.triangle == expected.triangle && hit.instance == expected.instance) {
            const auto& [a, b, c] = faces_[expected.piece].corners;
            const Vec3 ab = narrow(b.position - a.position), ac = narrow(c.position - a.position);
            const double source_area = std::abs((b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u));
            const double height =
                length(cross(ab, ac)) / std::max(length(ab), length(ac)) / std::sqrt(source_area);
            agrees = max(abs(hit.u - expected.u), abs(hit.v - expected.v)) <= 1e-4 + 10 * reach / height;
        }
        if (agrees) continue;
        if (is_clear_cut(rays[i], expected, reach)) {
            return testing::AssertionFailure()
                   << "ray " << i << " gives t " << hit.t << ", triangle " << hit.triangle << ", u " << hit.u
                   << ", occluded " << int{blocked[i]} << "; expected t " << expected.t << ", triangle "
                   << expected.triangle << ", u " << expected.u;
        }
        ++unclear;
    }
    if (unclear > rays.size() / 20)
        return testing::AssertionFailure() << unclear << " rays differ near an edge";
    return testing::AssertionSuccess();
}

testing::AssertionResult Oracle::agrees_with(const Scene& scene, std::size_t ray_count) const {
    std::vector<Ray> rays = rays_through(bounds(), ray_count, 7);
    Random random(8);
    for (std::size_t i = 0; i < rays.size(); i += 2) {
        const auto& [a, b, c] = faces_[random.below(faces_.size())].corners;
        rays[i].direction = normalize(narrow((a.position + b.position + c.position) / 3.0) - rays[i].origin);
    }
    return agrees_with(scene, rays);
}

}  // namespace tetray::test
