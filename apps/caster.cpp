#include "caster.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>

#include "device/backend.h"
#include "io/scene_file/origin_groups.h"
#include "io/scene_file/time_slicer.h"
#include "progress.h"

namespace tetray::cli {
namespace {

using Rows = Span<std::size_t>;

/// The most rays in one query, which bounds the memory for their copies.
constexpr std::size_t rays_per_batch = std::size_t{1} << 20;

/// Puts the crossings of rays that were traced in the order `order` back in the order of the table.
Crossings in_table_order(const Crossings& traced, Span<const std::size_t> order) {
    Crossings result{std::vector<std::size_t>(order.size() + 1), std::vector<Hit>(traced.hits.size())};
    const auto count = [&](std::size_t i) { return traced.offsets[i + 1] - traced.offsets[i]; };
    for (std::size_t i = 0; i < order.size(); ++i) result.offsets[order[i] + 1] = count(i);
    std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
    for (std::size_t i = 0; i < order.size(); ++i) {
        std::copy_n(traced.hits.data() + traced.offsets[i], count(i),
                    result.hits.data() + result.offsets[order[i]]);
    }
    return result;
}

class Caster {
public:
    Caster(const RayTable& table, AnimatedScene& scene, const CastCommand& command)
        : table_(table), scene_(scene), command_(command) {}

    CastResult run() {
        Crossings& crossings = result_.crossings;
        command_.all ? crossings.offsets.resize(1) : crossings.hits.resize(table_.rays.size());
        const double time = command_.scene.time.value_or(0);
        for (auto& [origin, rows] : group_rays(time)) {
            ++result_.origins;
            scene_.set_origin(origin);
            table_.times.empty() || !scene_.moves() ? cast_still(rows, time) : cast_in_windows(rows);
        }
        if (!std::ranges::is_sorted(order_)) crossings = in_table_order(crossings, order_);
        return std::move(result_);
    }

private:
    /// There is at least one group. `time` is for a table without times.
    std::vector<OriginGroup<std::size_t>> group_rays(double time) const {
        if (table_.rays.empty()) return {{scene_.scene().origin(), {}}};
        const auto [first, last] =
            std::ranges::minmax(table_.times.empty() ? Span<const double>(&time, 1) : Span(table_.times));
        return group_by_origin(scene_, first, last, table_.rays.size(),
                               [&](std::size_t row) { return table_.rays[row].origin; });
    }

    double time_of(std::size_t row) const { return table_.times[row]; }

    void cast_in_windows(Rows rows) {
        scene_.scene().device().backend().on_host([&] {
            tbb::parallel_sort(rows, [&](std::size_t a, std::size_t b) {
                return std::pair(time_of(a), a) < std::pair(time_of(b), b);
            });
        });
        std::vector<double> times(rows.size());
        std::ranges::transform(rows, times.begin(), [&](std::size_t row) { return time_of(row); });
        if (!slicer_)
            slicer_.emplace(scene_, [this](const CommitStats& stats) { result_.commits.add(stats); });
        slicer_->run(times, 1, [&](Span<const double> part) {
            const Rows own = rows.subspan(part.data() - times.data(), part.size());
            // Neighbours in the table are the likeliest to travel together.
            if (!std::ranges::is_sorted(own)) std::ranges::sort(own);
            trace(own, part.front());
        });
    }

    void cast_still(Rows rows, double time) {
        result_.commits.add(scene_.pose(time));
        trace(rows, std::nullopt);
    }

    /// `start` is the time at which the frame begins, if rays have times of their own.
    void trace(Rows rows, std::optional<double> start) {
        const Vec3d origin = scene_.scene().origin();
        for (std::size_t first = 0; first < rows.size(); first += rays_per_batch) {
            const Rows batch = rows.subspan(first, std::min(rays_per_batch, rows.size() - first));
            rays_.resize(batch.size());
            for (std::size_t i = 0; i < batch.size(); ++i) {
                rays_[i] = table_.rays[batch[i]].relative_to(origin);
                if (start) rays_[i].time = static_cast<float>(time_of(batch[i]) - *start);
            }
            Stopwatch stopwatch;
            command_.all ? find_all(batch) : find_nearest(batch);
            result_.trace_ms += stopwatch.lap();
            done_ += batch.size();
            progress_.show(static_cast<double>(done_) / static_cast<double>(table_.rays.size()));
        }
    }

    void find_nearest(Rows rows) {
        hits_.resize(rows.size());
        scene_.scene().intersect(rays_, hits_);
        for (std::size_t i = 0; i < rows.size(); ++i) result_.crossings.hits[rows[i]] = hits_[i];
    }

    void find_all(Rows rows) {
        const Crossings found = scene_.scene().intersect_all(rays_);
        auto& [offsets, hits] = result_.crossings;
        for (const std::size_t end : Span(found.offsets).subspan(1)) offsets.push_back(hits.size() + end);
        hits.insert(hits.end(), found.hits.begin(), found.hits.end());
        order_.insert(order_.end(), rows.begin(), rows.end());
    }

    const RayTable& table_;
    AnimatedScene& scene_;
    const CastCommand& command_;
    std::optional<TimeSlicer> slicer_;
    Progress progress_{"Casting"};
    std::size_t done_ = 0;
    std::vector<Ray> rays_;
    std::vector<Hit> hits_;
    std::vector<std::size_t> order_;  ///< The rows whose crossings were found, in turn.
    CastResult result_;
};

}  // namespace

CastResult cast(const RayTable& table, AnimatedScene& scene, const CastCommand& command) {
    return Caster(table, scene, command).run();
}

}  // namespace tetray::cli
