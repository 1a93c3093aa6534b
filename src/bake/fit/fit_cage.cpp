#include "bake/fit/fit_cage.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "bake/fit/assemble.h"
#include "bake/fit/bend_error.h"
#include "bake/fit/cell_mesh.h"
#include "bake/fit/rig_fit.h"
#include "core/fail.h"

namespace tetray::fit {
namespace {

/// Each round refines only cells whose error is above this share of the largest: that often mends their
/// neighbours.
constexpr float worst_share = 0.7F;

/// An exact piece takes about one cell for two triangles.
constexpr std::size_t triangles_per_cell = 2;

/// Weighing cells by their errors leads least squares toward the least maximum, as in Lawson's algorithm. Old
/// weights fade and steps are limited, because the cells change in between.
double reweigh(double weight, double relative_error) {
    constexpr double memory = 0.7, least_step = 0.3, largest_step = 1.5;
    return std::pow(weight, memory) * std::clamp(relative_error, least_step, largest_step);
}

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
            rig_ = std::make_unique<RigFit>(*goal.trials);
            rest_.positions = rig_->welds().positions;
        }
        add_lattices();
    }

    std::optional<Cage> run() && {
        while (!goal_.may_decline || !cells_.cells.empty()) {
            const float error = measure();
            if (goal_.resolution || error <= goal_.tolerance) return finish(error);
            best_error_ = min(best_error_, error);
            if (goal_.may_decline && rig_ && make_exact(dear_pieces())) continue;
            if (goal_.may_decline && cells_.cells.size() * triangles_per_cell > rest_.triangles.size()) break;

            const float threshold = max(goal_.tolerance, worst_share * min(error, mesh_.diagonal()));
            const bool may_refine = is_worth_refining(error);
            const std::vector<const Cell*> failed = may_refine ? refine(threshold) : cells_above(threshold);
            if (failed.empty() || (rig_ && make_exact(pieces_to_blame(failed)))) continue;
            return give_up(may_refine
                               ? fmt::format("the motion is too abrupt near triangle {}",
                                             failed.front()->surface.polygons.front().triangle)
                               : fmt::format("it would take more than {} tetrahedra", max_fitted_tetrahedra));
        }
        return std::nullopt;
    }

private:
    std::nullopt_t give_up(const std::string& reason) const {
        if (goal_.may_decline) return std::nullopt;
        fail("{}: no cage meets the tolerance {:.3g}; the best error reached is {:.2g}, and {}",
             mesh_.model().name, goal_.tolerance / mesh_.diagonal(), best_error_ / mesh_.diagonal(), reason);
    }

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
                const float cells =
                    static_cast<float>(goal_.first_cells) * bounds.extent()[axis] / max_abs(bounds.extent());
                resolution[axis] = std::max(resolution[axis], static_cast<int>(std::lround(cells)));
            }
            cells_.add_lattice(Lattice(bounds, goal_.resolution.value_or(resolution)), rest_.positions,
                               rest_.triangles, chosen);
        }
    }

    bool is_worth_refining(float error) const {
        const auto count = static_cast<double>(cells_.cells.size());
        // Once a cage is fine enough to tell, halving its error takes at least twice the cells.
        constexpr double telling_count = 4096, doubt = 8;
        return count <= max_fitted_tetrahedra &&
               (count < telling_count || count * error / goal_.tolerance <= doubt * max_fitted_tetrahedra);
    }

    float add_up_errors() {
        errors_.resize(cells_.cells.size());
        for (std::size_t i = 0; i < errors_.size(); ++i)
            errors_[i] = cells_.cells[i].bend_error + (rig_ ? rig_->error(i) : 0);
        return errors_.empty() ? 0 : std::ranges::max(errors_);
    }

    /// Returns the largest error.
    float measure() {
        std::vector<StudiedCell>& cells = cells_.cells;
        tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
            if (std::exchange(cells[i].is_studied, true)) return;
            const auto corner = [&](int index) { return cells_.position(cells[i], index); };
            if (rig_) return rig_->study(cells[i]);
            cells[i].bend_error = bend_error(*goal_.bend, {corner(0), corner(1), corner(2), corner(3)});
            // The rig's error includes snapping; a bend's does not.
            cells[i].bend_error += length(cells_.lattices[cells[i].lattice].cell_size()) / lattice_steps;
        });
        if (rig_ && !goal_.resolution) cells_.part_unjoined_vertices();
        rest_vertices_ = cells_.number_vertices();

        if (rig_) rig_->bind(cells, rest_vertices_, goal_.weights);
        if (rig_ && goal_.bend != nullptr) {
            const PosedBend bend(*goal_.bend, rig_->binding(), *goal_.trials);
            tbb::parallel_for(std::size_t{0}, cells.size(),
                              [&](std::size_t i) { cells[i].bend_error = bend.error(cells[i].vertices); });
        }
        if (rig_ && (add_up_errors() <= goal_.tolerance || goal_.resolution))
            rig_->measure_in_all_poses(cells);
        return add_up_errors();
    }

    /// Marks the welded pieces that cost more cells than they would if exact.
    std::vector<bool> dear_pieces() const {
        const Welds& welds = rig_->welds();
        // A cell that other pieces need too would stay.
        std::vector<std::size_t> own_cells(welds.pieces.size());
        const auto piece_of = [&](const Polygon& polygon) { return welds.piece_of[polygon.triangle]; };
        for (const Cell& cell : cells_.cells) {
            const std::vector<Polygon>& polygons = cell.surface.polygons;
            if (std::ranges::count(polygons, piece_of(polygons.front()), piece_of) == std::ssize(polygons))
                ++own_cells[piece_of(polygons.front())];
        }
        std::vector<bool> is_dear(own_cells.size());
        for (std::size_t i = 0; i < is_dear.size(); ++i)
            is_dear[i] = own_cells[i] * triangles_per_cell > welds.pieces[i].triangles.size() + 1;
        return is_dear;
    }

    /// Marks the smallest welded piece in each cell, or none if they are too large to be exact in a cage.
    std::vector<bool> pieces_to_blame(Span<const Cell* const> failed) const {
        const Welds& welds = rig_->welds();
        const auto size_of = [&](const Polygon& polygon) {
            return welds.pieces[welds.piece_of[polygon.triangle]].triangles.size();
        };
        std::vector<bool> is_blamed(welds.pieces.size());
        std::size_t exact = exact_triangles_.size();
        for (const Cell* cell : failed) {
            const Polygon smallest = std::ranges::min(cell->surface.polygons, {}, size_of);
            if (!is_blamed[welds.piece_of[smallest.triangle]]) exact += size_of(smallest);
            is_blamed[welds.piece_of[smallest.triangle]] = true;
        }
        // An optional cage has to pay, and may do so while most of the mesh is left in it.
        const std::size_t most = std::max<std::size_t>(triangles_per_cell * max_fitted_tetrahedra,
                                                       goal_.may_decline ? rest_.triangles.size() / 2 : 0);
        return exact <= most ? is_blamed : std::vector<bool>();
    }

    /// Takes whole pieces out of the cells, so that no seam opens. False if none is marked.
    bool make_exact(const std::vector<bool>& is_marked) {
        const std::size_t known = exact_triangles_.size();
        for (std::size_t i = 0; i < is_marked.size(); ++i) {
            if (is_marked[i])
                std::ranges::copy(rig_->welds().pieces[i].triangles, std::back_inserter(exact_triangles_));
        }
        if (exact_triangles_.size() == known) return false;
        cells_.remove_pieces(rig_->welds(), is_marked);
        return true;
    }

    std::vector<const Cell*> cells_above(float threshold) const {
        std::vector<const Cell*> found;
        for (std::size_t i = 0; i < errors_.size(); ++i) {
            if (errors_[i] > threshold) found.push_back(&cells_.cells[i]);
        }
        return found;
    }

    /// Returns the cells above the threshold that can be neither split nor bisected, and refines only if
    /// there are none. A sliver whose corners part in motion leaves such cells along its edges.
    std::vector<const Cell*> refine(float threshold) {
        std::vector<StudiedCell>& cells = cells_.cells;
        std::vector<std::optional<std::array<Surface, 2>>> splits(cells.size());
        tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
            if (errors_[i] > threshold && rig_ && rig_->error(i) > cells[i].bend_error)
                splits[i] = rig_->split(cells[i], i);
        });
        std::vector<std::uint8_t> is_marked(cells.size());
        std::vector<const Cell*> stuck;
        for (std::size_t i = 0; i < splits.size(); ++i) {
            is_marked[i] = errors_[i] > threshold && !splits[i] ? 1 : 0;
            if (is_marked[i] != 0 && !cells[i].can_bisect()) stuck.push_back(&cells[i]);
        }
        if (!stuck.empty()) return stuck;
        for (std::size_t i = 0; i < splits.size(); ++i) {
            cells[i].weight = reweigh(cells[i].weight, errors_[i] / threshold);
            if (auto& halves = splits[i]) {
                cells.push_back(cells[i].with(std::move((*halves)[1])));
                cells[i] = cells[i].with(std::move((*halves)[0]));
            }
        }
        is_marked.resize(cells.size());
        cells_.bisect_conforming(std::move(is_marked));
        return {};
    }

    std::optional<Cage> finish(float error) {
        std::vector<Cell> cells(cells_.cells.size());
        std::ranges::transform(cells_.cells, cells.begin(), [](Cell& cell) { return std::move(cell); });
        cells_ = {};
        Cage cage{.rest_vertices = std::move(rest_vertices_), .max_error = error};
        if (rig_) {
            const std::size_t first_exact = cells.size();
            const std::vector<std::uint32_t> exact = add_exact_cells(
                rest_.triangles, exact_triangles_, rig_->welds(), cage.rest_vertices.size(), cells);
            for (const std::uint32_t vertex : exact) cage.rest_vertices.push_back(rest_.positions[vertex]);
            cage.binding = rig_->binding_with(exact);
            cage.max_error = max(error, rig_->error_of_exact(Span(cells).subspan(first_exact), cage.binding));
            best_error_ = min(best_error_, cage.max_error);
            if (!goal_.resolution && cage.max_error > goal_.tolerance)
                return give_up("welding or rounding the vertices errs more than the tolerance");
        }
        std::erase_if(cells, [](const Cell& cell) { return !cell.surface.has_pieces(); });
        assemble(cells, rest_, cage);
        return cage;
    }

    const AnimatedMesh& mesh_;
    RestMesh rest_;
    const FitGoal& goal_;
    std::unique_ptr<RigFit> rig_;
    CellMesh cells_;
    std::vector<Vec3> rest_vertices_;
    std::vector<float> errors_;  ///< By cell.
    float best_error_ = infinity;
    std::vector<std::uint32_t> exact_triangles_;
};

}  // namespace
}  // namespace tetray::fit

std::optional<tetray::Cage> tetray::fit_cage(const AnimatedMesh& mesh, const RestMesh& rest,
                                             const FitGoal& goal) {
    return fit::Fitter(mesh, rest, goal).run();
}
