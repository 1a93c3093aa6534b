#include "bake/fit/fit_cage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "bake/fit/assemble.h"
#include "bake/fit/bend_error.h"
#include "bake/fit/cell_mesh.h"
#include "bake/fit/rig_fit.h"
#include "core/fail.h"

namespace tetray::fit {
namespace {

float knob(const char* name, float value) {
    return getenv(name) ? atof(getenv(name)) : value;
}

/// Along the longest axis of a rigged mesh, before any refinement.
const float first_cells = knob("CELLS", 4);

/// Each round refines only cells whose error is above this share of the largest: that often mends their
/// neighbours.
const float worst_share = knob("SHARE", 0.7F);

/// An exact piece takes about one cell for two triangles.
constexpr double triangles_per_cell = 2;

Box bounds_of(Span<const Vec3> positions, Span<const Triangle> triangles, Span<const std::uint32_t> chosen) {
    Box bounds;
    for (const std::uint32_t index : chosen) {
        for (const std::uint32_t vertex : triangles[index]) bounds.grow(positions[vertex]);
    }
    return bounds;
}

class Fitter {
public:
    Fitter(const AnimatedMesh& mesh, const RestMesh& rest, const FitGoal& goal)
        : mesh_(mesh), rest_(rest), goal_(goal) {
        if (goal.trials != nullptr) {
            rig_.emplace(*goal.trials);
            rest_.positions = rig_->welds().positions;
        }
        add_lattices();
    }

    std::optional<Cage> run() && {
        float best_error = infinity;
        while (!cells_.cells.empty()) {
            measure();
            const float largest = std::ranges::max(errors_);
            if (getenv("TRACE"))
                fmt::println("{} cells {} vertices {:.4f}", cells_.cells.size(), cells_.vertex_count,
                             largest / mesh_.diagonal());
            if (goal_.resolution || largest <= goal_.tolerance) return finish(largest);
            best_error = min(best_error, largest);
            const float threshold = max(goal_.tolerance, worst_share * min(largest, mesh_.diagonal()));
            if (goal_.may_decline && rig_ && decline_pieces()) continue;
            if (goal_.may_decline && !rig_ &&
                static_cast<double>(cells_.cells.size()) * triangles_per_cell >
                    static_cast<double>(rest_.triangles.size()))
                break;
            if (cells_.cells.size() <= max_fitted_tetrahedra && refine(threshold)) continue;
            if (goal_.may_decline) break;
            fail(
                "{}: no cage meets the tolerance {}; the best error reached is {:.2g}, and fitting stopped "
                "at {} tetrahedra",
                mesh_.model().name, fmt::format("{:.3g}", goal_.tolerance / mesh_.diagonal()),
                best_error / mesh_.diagonal(), cells_.cells.size());
        }
        return std::nullopt;
    }

private:
    void add_lattices() {
        // By the factor that carries them rigidly.
        std::map<std::uint32_t, std::vector<std::uint32_t>> parts;
        for (std::uint32_t i = 0; i < rest_.triangles.size(); ++i) {
            const bool may_part = rig_ && goal_.keeps_props_rigid && !goal_.resolution;
            parts[may_part ? rig_->welds().pieces[rig_->welds().piece_of[i]].rigid_factor : no_index]
                .push_back(i);
        }
        for (const auto& [factor, chosen] : parts) {
            const Box bounds = bounds_of(rest_.positions, rest_.triangles, chosen);
            Resolution resolution = goal_.bend != nullptr ? lattice_for(*goal_.bend, bounds, goal_.tolerance)
                                                          : Resolution{1, 1, 1};
            for (int axis = 0; axis < 3 && rig_ && factor == no_index && max_abs(bounds.extent()) > 0;
                 ++axis) {
                const float cells = first_cells * bounds.extent()[axis] / max_abs(bounds.extent());
                resolution[axis] = std::max(resolution[axis], static_cast<int>(std::lround(cells)));
            }
            cells_.add_lattice(Lattice(bounds, goal_.resolution.value_or(resolution)), rest_.positions,
                               rest_.triangles, chosen);
        }
    }

    void measure() {
        std::vector<StudiedCell>& cells = cells_.cells;
        tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
            if (std::exchange(cells[i].is_studied, true)) return;
            const auto corner = [&](int index) { return cells_.position(cells[i], index); };
            if (goal_.bend != nullptr)
                cells[i].bend_error = bend_error(*goal_.bend, {corner(0), corner(1), corner(2), corner(3)});
            if (rig_) rig_->study(cells[i]);
        });
        if (rig_ && !goal_.resolution) cells_.part_unjoined_vertices();
        rest_vertices_ = cells_.number_vertices();

        const auto add_up = [&] {
            errors_.resize(cells.size());
            for (std::size_t i = 0; i < cells.size(); ++i)
                errors_[i] = cells[i].bend_error + (rig_ ? rig_->error(i) : 0);
            return std::ranges::max(errors_);
        };
        if (rig_) rig_->bind(cells, rest_vertices_, goal_.weights);
        if (rig_ && (add_up() <= goal_.tolerance || goal_.resolution)) rig_->measure_in_all_poses(cells);
        add_up();
    }

    /// Takes out the welded pieces that cost more cells than they would if exact. False if there are none.
    bool decline_pieces() {
        const Welds& welds = rig_->welds();
        std::vector<double> shares(welds.pieces.size());
        for (const Cell& cell : cells_.cells) {
            const double share = 1 / static_cast<double>(cell.surface.polygons.size());
            for (const Polygon& polygon : cell.surface.polygons)
                shares[welds.piece_of[polygon.triangle]] += share;
        }
        const auto is_dear = [&](std::size_t piece) {
            return shares[piece] * triangles_per_cell >
                   static_cast<double>(welds.pieces[piece].triangles.size() + 1);
        };
        const std::size_t known = exact_triangles_.size();
        for (std::size_t piece = 0; piece < shares.size(); ++piece) {
            if (is_dear(piece))
                std::ranges::copy(welds.pieces[piece].triangles, std::back_inserter(exact_triangles_));
        }
        if (exact_triangles_.size() == known) return false;
        for (StudiedCell& cell : cells_.cells) {
            Surface kept = cell.surface.subset(
                [&](std::size_t i) { return !is_dear(welds.piece_of[cell.surface.polygons[i].triangle]); });
            if (kept.polygons.size() != cell.surface.polygons.size()) cell = cell.with(std::move(kept));
        }
        std::erase_if(cells_.cells, [](const Cell& cell) { return cell.surface.polygons.empty(); });
        return true;
    }

    /// False if a cell above the threshold can be neither split nor bisected.
    bool refine(float threshold) {
        std::vector<StudiedCell>& cells = cells_.cells;
        std::vector<std::optional<std::array<Surface, 2>>> splits(cells.size());
        tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
            if (errors_[i] > threshold && rig_ && rig_->error(i) > cells[i].bend_error)
                splits[i] = rig_->split(cells[i], i);
        });
        std::vector<std::uint8_t> is_marked(cells.size());
        for (std::size_t i = 0; i < splits.size(); ++i) {
            is_marked[i] = errors_[i] > threshold && !splits[i] ? 1 : 0;
            if (is_marked[i] != 0 && !cells[i].can_bisect()) return false;
        }
        for (std::size_t i = 0; i < splits.size(); ++i) {
            // Least squares then tends toward the least maximum, as in Lawson's algorithm.
            static const float power = knob("POWER", 1);
            cells[i].weight = std::pow(cells[i].weight, knob("DECAY", 0.7)) *
                              std::pow(std::clamp(errors_[i] / threshold, knob("LOW", 0.3F), 1.5F), power);
            if (auto& halves = splits[i]) {
                cells.push_back(cells[i].with(std::move((*halves)[1])));
                cells[i] = cells[i].with(std::move((*halves)[0]));
            }
        }
        is_marked.resize(cells.size());
        cells_.bisect_conforming(std::move(is_marked));
        return true;
    }

    Cage finish(float error) {
        std::vector<Cell> cells(cells_.cells.size());
        std::ranges::transform(cells_.cells, cells.begin(), [](Cell& cell) { return std::move(cell); });
        cells_ = {};
        Cage cage{.rest_vertices = std::move(rest_vertices_), .max_error = error};
        if (rig_) {
            const std::vector<std::uint32_t> exact = add_exact_cells(
                rest_.triangles, exact_triangles_, rig_->welds(), cage.rest_vertices.size(), cells);
            for (const std::uint32_t vertex : exact) cage.rest_vertices.push_back(rest_.positions[vertex]);
            cage.binding = rig_->binding_with(exact);
        }
        assemble(cells, rest_, cage);
        return cage;
    }

    const AnimatedMesh& mesh_;
    RestMesh rest_;
    const FitGoal& goal_;
    std::optional<RigFit> rig_;
    CellMesh cells_;
    std::vector<Vec3> rest_vertices_;
    std::vector<float> errors_;  ///< By cell.
    std::vector<std::uint32_t> exact_triangles_;
};

}  // namespace
}  // namespace tetray::fit

std::optional<tetray::Cage> tetray::fit_cage(const AnimatedMesh& mesh, const RestMesh& rest,
                                             const FitGoal& goal) {
    return fit::Fitter(mesh, rest, goal).run();
}
