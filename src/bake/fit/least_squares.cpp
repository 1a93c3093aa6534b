#include "bake/fit/least_squares.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <map>

#include "bake/point_index.h"

namespace tetray::fit {
namespace {

using Row = Eigen::RowVector4d;

/// How strongly a vertex is drawn toward moving as the surface around it does, against the fit. Without that,
/// one off the plane of a flat patch would be free to go anywhere.
constexpr double ridge = 5e-3;

/// A cage vertex keeps the joints that matter most to it. However small its cells, it lies between vertices
/// of the mesh, so it needs more joints than one of those has: dropping them leaves an error that never
/// shrinks.
std::size_t most_joints(const Rig& rig) {
    constexpr std::size_t usual_influences = 4;
    return 2 * std::max<std::size_t>(rig.influences_per_vertex, usual_influences);
}

Row to_row(Vec4 v) {
    return {v.x, v.y, v.z, v.w};
}

Vec4 to_vec4(const Row& row) {
    return {static_cast<float>(row[0]), static_cast<float>(row[1]), static_cast<float>(row[2]),
            static_cast<float>(row[3])};
}

/// Moves features in the default pose.
class RestShift {
public:
    RestShift(const Features& features, const AnimatedMesh& mesh) {
        for (const Factor& factor : features.factors()) {
            forward_.push_back(factor.joint == no_index ? Transform{}
                                                        : mesh.default_pose().joints[factor.joint]);
            backward_.emplace_back(forward_.back());
        }
    }

    Vec3 place(const Feature& feature) const {
        const auto [x, y, z, w] = feature.vector;
        return forward_[feature.factor].vector({x, y, z}) + forward_[feature.factor].translation() * w;
    }

    /// The feature that adds `shift`, with a weight of `w`.
    Vec4 feature_for(std::uint32_t factor, Vec3 shift, float w) const {
        if (!backward_[factor].is_usable()) return {0, 0, 0, w};
        const Vec3 v = backward_[factor].vector(shift - forward_[factor].translation() * w);
        return {v.x, v.y, v.z, w};
    }

private:
    std::vector<Transform> forward_;
    std::vector<InverseTransform> backward_;
};

/// Adds what brings a vertex to `rest` with a total weight of one, shared out by the weights that it has.
void settle(std::vector<Feature>& own, Vec3 rest, const Features& features, const RestShift& shift) {
    const auto is_base = [&](const Feature& feature) { return features.factors()[feature.factor].is_base(); };
    float missing_weight = 1, total = 0;
    for (const Feature& feature : own) {
        if (!is_base(feature)) continue;
        rest = rest - shift.place(feature);
        missing_weight -= feature.vector.w;
        total += max(feature.vector.w, 0);
    }
    for (Feature& feature : own) {
        if (is_base(feature) && feature.vector.w > 0)
            feature.vector = feature.vector + shift.feature_for(feature.factor, rest, missing_weight) *
                                                  (feature.vector.w / total);
    }
}

class Solver {
public:
    Solver(Span<const WeightedCell> cells, Span<const Vec3> rest_vertices, const Features& features,
           const AnimatedMesh& mesh)
        : rest_(rest_vertices),
          features_(features),
          shift_(features, mesh),
          most_joints_(most_joints(mesh.model().rig)),
          masses_(rest_.size()),
          unknowns_(rest_.size()),
          sums_(rest_.size()) {
        std::vector<Eigen::Triplet<double>> products;
        std::vector<std::vector<std::pair<const WeightedCell*, int>>> corners_at(rest_.size());
        for (const WeightedCell& cell : cells) {
            for (int i = 0; i < 4; ++i) {
                corners_at[cell.vertices[i]].emplace_back(&cell, i);
                masses_[cell.vertices[i]] += cell.weight * cell.moments->products.sum() / 4;
                for (int j = 0; j < 4; ++j)
                    products.emplace_back(cell.vertices[i], cell.vertices[j],
                                          cell.weight * cell.moments->products(i, j));
            }
        }
        for (std::size_t i = 0; i < rest_.size(); ++i) products.emplace_back(i, i, ridge * masses_[i]);
        matrix_.resize(std::ssize(rest_), std::ssize(rest_));
        matrix_.setFromTriplets(products.begin(), products.end());
        tbb::parallel_for(std::size_t{0}, rest_.size(),
                          [&](std::size_t vertex) { gather(vertex, corners_at[vertex]); });
    }

    VertexFeatures solve() && {
        // A factor is solved for only where it occurs. Factors that occur at the same vertices share the
        // work.
        std::vector<std::vector<std::uint32_t>> supports(features_.factors().size());
        for (std::uint32_t vertex = 0; vertex < rest_.size(); ++vertex) {
            for (const Feature& feature : unknowns_[vertex]) supports[feature.factor].push_back(vertex);
        }
        std::map<std::vector<std::uint32_t>, std::vector<std::uint32_t>> by_support;
        for (std::uint32_t factor = 0; factor < supports.size(); ++factor) {
            if (!supports[factor].empty()) by_support[std::move(supports[factor])].push_back(factor);
        }
        tbb::parallel_for_each(by_support, [&](const auto& entry) { solve_on(entry.first, entry.second); });
        tbb::parallel_for(std::size_t{0}, rest_.size(), [&](std::size_t vertex) {
            settle(unknowns_[vertex], rest_[vertex], features_, shift_);
        });
        return std::move(unknowns_);
    }

private:
    /// Starts a vertex from the mean features of the surface around it, and finds its right-hand sides.
    void gather(std::size_t vertex, Span<const std::pair<const WeightedCell*, int>> corners) {
        // Probes near the vertex count most, but there may be none with any weight on it.
        constexpr double remote_share = 0.01;
        std::map<std::uint32_t, std::pair<Row, Row>> totals;
        double total_weight = 0;
        for (const auto& [cell, corner] : corners) {
            const Moments& moments = *cell->moments;
            total_weight +=
                cell->weight * (moments.products.row(corner).sum() + remote_share * moments.products.sum());
            for (const auto& [factor, by_corner] : moments.sums) {
                auto& [own, near] = totals.try_emplace(factor, Row::Zero(), Row::Zero()).first->second;
                own += cell->weight * by_corner.row(corner);
                near += cell->weight * (by_corner.row(corner) + remote_share * by_corner.colwise().sum());
            }
        }
        std::vector<Feature>& own = unknowns_[vertex];
        for (const auto& [factor, total] : totals)
            own.push_back({factor, to_vec4(total.second / total_weight)});
        drop_minor_joints(own);
        settle(own, rest_[vertex], features_, shift_);
        for (const Feature& feature : own)
            sums_[vertex].emplace_back(totals.at(feature.factor).first +
                                       ridge * masses_[vertex] * to_row(feature.vector));
    }

    void drop_minor_joints(std::vector<Feature>& own) const {
        std::vector<std::pair<float, std::uint32_t>> joints;
        for (const Feature& feature : own) {
            const Factor& factor = features_.factors()[feature.factor];
            if (factor.is_base()) joints.emplace_back(-feature.vector.w, factor.joint);
        }
        if (joints.size() <= most_joints_) return;
        std::ranges::sort(joints);
        for (const auto& [weight, joint] : Span(joints).subspan(most_joints_)) {
            std::erase_if(own, [&](const Feature& feature) {
                return features_.factors()[feature.factor].joint == joint;
            });
        }
    }

    void solve_on(const std::vector<std::uint32_t>& support, const std::vector<std::uint32_t>& factors) {
        const auto size = std::ssize(support);
        Eigen::SparseMatrix<double> part(size, size);
        for (int column = 0; column < size; ++column) {
            part.startVec(column);
            for (Eigen::SparseMatrix<double>::InnerIterator entry(matrix_, support[column]); entry; ++entry) {
                const auto row = std::lower_bound(support.begin() + column, support.end(), entry.row());
                if (row != support.end() && *row == entry.row())
                    part.insertBack(row - support.begin(), column) = entry.value();
            }
        }
        part.finalize();
        const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> cholesky(part);
        tbb::parallel_for(std::size_t{0}, factors.size(), [&](std::size_t i) {
            const auto place = [&](int row) {
                const std::vector<Feature>& own = unknowns_[support[row]];
                return std::ranges::lower_bound(own, factors[i], {}, &Feature::factor) - own.begin();
            };
            Eigen::MatrixX4d sums(size, 4);
            for (int row = 0; row < size; ++row) sums.row(row) = sums_[support[row]][place(row)];
            const Eigen::MatrixX4d solution = cholesky.solve(sums);
            for (int row = 0; row < size; ++row)
                unknowns_[support[row]][place(row)].vector = to_vec4(solution.row(row));
        });
    }

    Span<const Vec3> rest_;
    const Features& features_;
    RestShift shift_;
    std::size_t most_joints_;
    Eigen::SparseMatrix<double> matrix_;
    std::vector<double> masses_;
    VertexFeatures unknowns_;
    std::vector<std::vector<Row>> sums_;  ///< Beside `unknowns_`.
};

}  // namespace

Moments::Moments(Span<const Probe> probes, const Features& features) {
    for (const Probe& probe : probes) {
        const Eigen::Vector4d weights = Eigen::Vector4f(probe.weights.data()).cast<double>();
        products += weights * weights.transpose();
        for (int i = 0; i < 3; ++i) {
            if (probe.source[i] == 0) continue;
            // Both lists are in the order of their factors.
            auto sum = sums.begin();
            for (const Feature& feature : features.of(probe.mesh_vertices[i])) {
                while (sum != sums.end() && sum->factor < feature.factor) ++sum;
                if (sum == sums.end() || sum->factor != feature.factor)
                    sum = sums.insert(sum, {feature.factor, Eigen::Matrix4d::Zero()});
                sum->by_corner += weights * (to_row(feature.vector) * probe.source[i]);
            }
        }
    }
}

VertexFeatures solve_features(Span<const WeightedCell> cells, Span<const Vec3> rest_vertices,
                              const Features& features, const AnimatedMesh& mesh) {
    return Solver(cells, rest_vertices, features, mesh).solve();
}

VertexFeatures nearest_features(Span<const Vec3> rest_vertices, const Features& features,
                                const AnimatedMesh& mesh) {
    const PointIndex index(mesh.rest_positions());
    const RestShift shift(features, mesh);
    VertexFeatures result(rest_vertices.size());
    tbb::parallel_for(std::size_t{0}, result.size(), [&](std::size_t i) {
        const Span<const Feature> nearest = features.of(index.nearest(rest_vertices[i]));
        result[i].assign(nearest.begin(), nearest.end());
        settle(result[i], rest_vertices[i], features, shift);
    });
    return result;
}

Binding make_binding(const VertexFeatures& vertices, const Features& features, const AnimatedMesh& mesh) {
    Binding binding{{0}, {}, std::vector<Vec3>(mesh.frame_count() * vertices.size())};
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        const auto first = std::ssize(binding.terms);
        const auto add = [&](const BindingTerm& term) {
            const auto same = std::find_if(
                binding.terms.begin() + first, binding.terms.end(), [&](const BindingTerm& other) {
                    return other.joint == term.joint && other.morph_weight == term.morph_weight;
                });
            if (same == binding.terms.end()) return binding.terms.push_back(term);
            same->vector = same->vector + term.vector;
        };
        for (const auto& [number, vector] : vertices[vertex]) {
            const auto [joint, morph_weight, frame] = features.factors()[number];
            if (frame != no_index) {
                binding.frame_offsets[frame * vertices.size() + vertex] = {vector.x, vector.y, vector.z};
                continue;
            }
            add({vector, joint, morph_weight});
            if (morph_weight != no_index)
                add({vector * -mesh.default_pose().morph_weights[morph_weight], joint, no_index});
        }
        binding.starts.push_back(binding.terms.size());
    }
    return binding;
}

}  // namespace tetray::fit
