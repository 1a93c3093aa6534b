#include "caster.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "progress.h"
#include "ray_groups.h"
#include "time_windows.h"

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

/// So many jumps of clips in one window are cheaper to step around than one commit that runs out of keys.
constexpr std::size_t few_jumps = max_keys / 2;

/// More than rounding can move a time in a window, on the clock or in a key.
double slack(double first, double last) {
    return (last - first) * 1e-5 + std::abs(last) * 1e-15 + 1e-9;
}

class Caster {
public:
    Caster(const RayTable& table, AnimatedScene& scene, const CastCommand& command)
        : table_(table), scene_(scene), command_(command) {}

    CastResult run() {
        Crossings& crossings = result_.crossings;
        command_.all ? crossings.offsets.resize(1) : crossings.hits.resize(table_.rays.size());
        const double time = command_.scene.time.value_or(0);
        for (RayGroup& group : group_rays(table_, scene_, time)) {
            ++result_.origins;
            scene_.set_origin(group.origin);
            table_.times.empty() || !scene_.moves() ? cast_still(group.rows, time)
                                                    : cast_in_windows(group.rows);
        }
        if (!std::ranges::is_sorted(order_)) crossings = in_table_order(crossings, order_);
        return std::move(result_);
    }

private:
    double time_of(std::size_t row) const { return table_.times[row]; }

    /// Removes the rows up to and including a time from the front of `rows`.
    Rows take_until(Rows& rows, double time) const {
        const Rows taken(rows.begin(), std::ranges::upper_bound(
                                           rows, time, {}, [&](std::size_t row) { return time_of(row); }));
        rows = rows.subspan(taken.size());
        return taken;
    }

    std::vector<double> distinct_times(Rows rows) const {
        std::vector<double> times;
        for (const std::size_t row : rows) {
            if (times.empty() || times.back() != time_of(row)) times.push_back(time_of(row));
        }
        return times;
    }

    void cast_in_windows(Rows rows) {
        if (!windows_) windows_.emplace(scene_);
        TimeWindows& windows = *windows_;
        while (!rows.empty())
            cast_around_jumps(take_until(rows, time_of(rows.front()) + windows.length()), windows);
    }

    void cast_around_jumps(Rows rows, TimeWindows& windows) {
        const double first = time_of(rows.front()), last = time_of(rows.back()),
                     margin = 2 * slack(first, last);
        const std::vector<double> jumps =
            first < last ? scene_.clip_jumps(first - margin, last + margin) : std::vector<double>();
        // Many jumps are worth a try, since they may all be within the tolerance.
        if (jumps.size() > few_jumps && result_.commits.lacking_keys() == 0 && try_to_cast(rows, windows))
            return;
        for (const double jump : jumps) {
            cast_in_halves(take_until(rows, jump - margin), windows);
            cast_in_halves(take_until(rows, jump + margin), windows);
        }
        cast_in_halves(rows, windows);
    }

    void cast_in_halves(Rows rows, TimeWindows& windows) {
        if (rows.empty() || try_to_cast(rows, windows)) return;
        const std::vector<double> times = distinct_times(rows);
        cast_in_halves(take_until(rows, times[(times.size() - 1) / 2]), windows);
        cast_in_halves(rows, windows);
    }

    /// Traces nothing if keys cannot follow the motion. A single time never fails.
    bool try_to_cast(Rows rows, TimeWindows& windows) {
        const std::vector<double> times = distinct_times(rows);
        // With the slack, the commit notices a jump at the very time of the last ray.
        const double duration = times.back() - times.front() + slack(times.front(), times.back());
        if (!windows.pays(duration, times.size(), rows.size())) {
            for (const double time : times) cast_still(take_until(rows, time), time);
            windows.add_stills();
            return true;
        }
        const CommitStats stats = scene_.pose(times.front(), {.duration = duration});
        result_.commits.add(stats);
        if (stats.lacks_keys) return false;
        windows.add(duration, stats);
        // Neighbours in the table are the likeliest to travel together.
        if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
        trace(rows, times.front());
        return true;
    }

    void cast_still(Rows rows, double time) {
        result_.commits.add(scene_.pose(time));
        trace(rows, std::nullopt);
    }

    /// `start` is the time at which the frame begins, if it has a duration.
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
    std::optional<TimeWindows> windows_;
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
