#include "io/builtin/isosurface.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace tetray::builtin {
namespace {

/// Newton's method, from within a fraction of a cell. Returns the normal.
Vec3 project(const DistanceField& field, Vec3& position) {
    constexpr int max_steps = 4;
    constexpr float close_enough = 1e-5F;
    for (int step = 1;; ++step) {
        const auto [value, gradient] = field(position);
        position += gradient * (-value / dot(gradient, gradient));
        if (abs(value) < close_enough || step == max_steps) return normalize(gradient);
    }
}

/// Numbers the vertices of a refinement, so that quads share those on their edges.
class Numbering {
public:
    Numbering(std::size_t net_vertices, std::uint32_t cuts) : sources(net_vertices), cuts_(cuts) {}

    /// The vertices of a quad, row by row.
    std::vector<std::uint32_t> add(const Quad& quad) {
        const std::uint32_t side = cuts_ + 1;
        std::vector<std::uint32_t> ids(side * side);
        const std::array<std::uint32_t, 4> corner_slots{0, cuts_, side * side - 1, side * cuts_};
        for (int i = 0; i < 4; ++i) {
            const int next = (i + 1) % 4;
            sources[quad[i]] = {{quad[i], 0, 0, 0}, {1, 0, 0, 0}};
            ids[corner_slots[i]] = quad[i];
            const auto [low, high] = quad[i] < quad[next] ? std::pair(i, next) : std::pair(next, i);
            const std::uint32_t first = add_edge(quad[low], quad[high]);
            for (std::uint32_t k = 1; k < cuts_; ++k)
                ids[(corner_slots[low] * (cuts_ - k) + corner_slots[high] * k) / cuts_] = first + k - 1;
        }
        for (std::uint32_t row = 1; row < cuts_; ++row) {
            for (std::uint32_t column = 1; column < cuts_; ++column) {
                const float u = share(column), v = share(row);
                ids[row * side + column] = sources.size();
                sources.push_back({quad, {(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v}});
            }
        }
        return ids;
    }

    std::vector<QuadPoint> sources;

private:
    float share(std::uint32_t step) const { return static_cast<float>(step) / static_cast<float>(cuts_); }

    std::uint32_t add_edge(std::uint32_t low, std::uint32_t high) {
        const auto [entry, is_new] = edges_.try_emplace({low, high}, sources.size());
        for (std::uint32_t k = 1; is_new && k < cuts_; ++k)
            sources.push_back({{low, high, 0, 0}, {1 - share(k), share(k), 0, 0}});
        return entry->second;
    }

    std::uint32_t cuts_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> edges_;  ///< To their first vertex.
};

}  // namespace

QuadMesh surface_net(const DistanceField& field, const Box& bounds, float cell_size) {
    const auto points = [&](int axis) {
        return static_cast<std::size_t>(bounds.extent()[axis] / cell_size) + 2;
    };
    const std::array<std::size_t, 3> strides{1, points(0), points(0) * points(1)};
    const auto place = [&](std::size_t point) {
        const auto along = [&](int axis) {
            const std::size_t steps = point / strides[axis] % points(axis);
            return static_cast<float>(steps) * cell_size;
        };
        return bounds.lower + Vec3{along(0), along(1), along(2)};
    };
    std::vector<std::uint8_t> is_inside(strides[2] * points(2));
    tbb::parallel_for(std::size_t{0}, is_inside.size(),
                      [&](std::size_t point) { is_inside[point] = field(place(point)).value < 0 ? 1 : 0; });

    QuadMesh net;
    std::map<std::size_t, std::uint32_t> vertices;  // By the lowest grid point of their cell.
    const auto vertex = [&](std::size_t cell) {
        const auto [entry, is_new] = vertices.try_emplace(cell, net.positions.size());
        if (is_new) net.positions.push_back(place(cell) + Vec3{1, 1, 1} * (cell_size / 2));
        return entry->second;
    };
    for (std::size_t point = 0; point + strides[2] < is_inside.size(); ++point) {
        for (int axis = 0; axis < 3; ++axis) {
            if (is_inside[point] == is_inside[point + strides[axis]]) continue;
            const std::size_t u = strides[(axis + 1) % 3], v = strides[(axis + 2) % 3];
            Quad quad{vertex(point - u - v), vertex(point - v), vertex(point), vertex(point - u)};
            if (is_inside[point] == 0) std::ranges::reverse(quad);
            net.quads.push_back(quad);
        }
    }

    // Evens out the steps of the grid, so that no quad is folded or thin.
    constexpr int relaxations = 4;
    for (int round = 0; round < relaxations; ++round) {
        blur(net.quads, net.positions);
        tbb::parallel_for(std::size_t{0}, net.positions.size(),
                          [&](std::size_t i) { project(field, net.positions[i]); });
    }
    return net;
}

Refinement refine(const QuadMesh& net, const DistanceField& field, std::uint32_t cuts) {
    Numbering numbering(net.positions.size(), cuts);
    Mesh mesh;
    for (const Quad& quad : net.quads) {
        const std::vector<std::uint32_t> ids = numbering.add(quad);
        for (std::uint32_t cell = 0; cell < cuts * cuts; ++cell) {
            const std::uint32_t here = cell + cell / cuts, above = here + cuts + 1;
            mesh.triangles.push_back({ids[here], ids[here + 1], ids[above + 1]});
            mesh.triangles.push_back({ids[here], ids[above + 1], ids[above]});
        }
    }
    mesh.positions.resize(numbering.sources.size());
    mesh.normals.resize(numbering.sources.size());
    tbb::parallel_for(std::size_t{0}, mesh.positions.size(), [&](std::size_t i) {
        const auto& [corners, shares] = numbering.sources[i];
        for (int k = 0; k < 4; ++k) mesh.positions[i] += net.positions[corners[k]] * shares[k];
        mesh.normals[i] = project(field, mesh.positions[i]);
    });
    return {std::move(mesh), std::move(numbering.sources)};
}

}  // namespace tetray::builtin
