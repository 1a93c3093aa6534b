#include "race.h"

#include <algorithm>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "crowd_workload.h"
#include "embree_contender.h"

namespace tetray::bench {
namespace {

/// No two frames share a pose, at any wind frequency in use.
constexpr double seconds_per_frame = 0.137;

struct Lap {
    double update_ms, trace_ms;

    double frame_ms() const { return update_ms + trace_ms; }
};

Lap run_frame(Contender& contender, Instant instant, const std::vector<Ray>& diffuse_rays) {
    contender.set_diffuse_rays(diffuse_rays);
    contender.prepare(instant);
    Stopwatch stopwatch;
    contender.update(instant);
    const double update_ms = stopwatch.lap();
    contender.trace();
    return {update_ms, stopwatch.lap()};
}

void run_update(Contender& contender, Instant instant) {
    contender.prepare(instant);
    contender.update(instant);
}

/// Also warms the contender up.
std::string choose_setting(Contender& contender, Instant instant, const std::vector<Ray>& diffuse_rays) {
    const std::vector<std::string> settings = contender.settings();
    std::vector<double> times;
    for (std::size_t i = 0; i < settings.size(); ++i) {
        contender.use_setting(i);
        run_update(contender, instant);
        times.push_back(run_frame(contender, instant, diffuse_rays).frame_ms());
    }
    const std::size_t best = std::ranges::min_element(times) - times.begin();
    contender.use_setting(best);
    run_update(contender, instant);
    return settings[best];
}

template <class Field>
double median(std::vector<Lap> laps, const Field& field) {
    std::ranges::sort(laps, {}, field);
    return (std::invoke(field, laps[(laps.size() - 1) / 2]) + std::invoke(field, laps[laps.size() / 2])) / 2;
}

double disagreement(const Answers& ours, const Answers& theirs, float ray_offset) {
    std::size_t wrong = 0;
    const auto compare = [&](const std::vector<Hit>& a, const std::vector<Hit>& b) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            const bool agree =
                a[i].t == b[i].t || abs(a[i].t - b[i].t) <= ray_offset + 1e-4F * min(a[i].t, b[i].t);
            wrong += agree ? 0 : 1;
        }
    };
    compare(ours.view_hits, theirs.view_hits);
    compare(ours.diffuse_hits, theirs.diffuse_hits);
    for (std::size_t i = 0; i < ours.shadowed.size(); ++i)
        wrong += ours.shadowed[i] != theirs.shadowed[i] ? 1 : 0;
    return static_cast<double>(wrong) /
           static_cast<double>(ours.view_hits.size() + ours.shadowed.size() + ours.diffuse_hits.size());
}

/// A cage may leave a clip's surface by its tolerance, so the refit baseline's method is compared with exact
/// deformation instead, on the copies that fill most of the picture.
double disagreement_on_sample(const Workload& crowd, const TetrayContender& timed, const std::string& setting,
                              Instant instant) {
    const Workload sample = exact_sample(crowd, timed.answers().view_hits);
    TetrayContender exact(sample, timed.scene().device());
    run_frame(exact, instant, {});
    const std::unique_ptr<Contender> refit = make_embree_refit(sample, exact.scene());
    if (!refit) fail("no memory is left to check the baseline's hits");
    const std::vector<std::string> settings = refit->settings();
    refit->use_setting(std::ranges::find(settings, setting) - settings.begin());
    run_frame(*refit, instant, {});
    return disagreement(exact.answers(), refit->answers(), sample.ray_offset);
}

}  // namespace

std::vector<Result> race(const Workload& workload, TetrayContender& tetray, Span<const Baseline> baselines,
                         int frames) {
    const auto diffuse_rays_at = [&](Instant instant) {
        if (workload.diffuse_ray_count != 0) tetray.update(instant);
        return make_diffuse_rays(workload, tetray.scene());
    };
    std::vector<Contender*> contenders{&tetray};
    std::vector<Result> results{{"tetray"}};
    for (const Baseline& baseline : baselines) {
        contenders.push_back(baseline.contender.get());
        results.push_back({baseline.name});
    }

    std::vector<Ray> rays = diffuse_rays_at({0});
    for (std::size_t i = 0; i < contenders.size(); ++i)
        results[i].setting = choose_setting(*contenders[i], {0}, rays);

    std::vector<std::vector<Lap>> laps(contenders.size());
    for (int frame = 1; frame <= frames; ++frame) {
        const Instant instant{frame * (workload.flight ? Flight::frame_time : seconds_per_frame)};
        rays = diffuse_rays_at(instant);
        for (std::size_t i = 0; i < contenders.size(); ++i)
            laps[i].push_back(run_frame(*contenders[i], instant, rays));
    }
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        results[i].update_ms = median(laps[i], &Lap::update_ms);
        results[i].trace_ms = median(laps[i], &Lap::trace_ms);
        results[i].frame_ms = median(laps[i], &Lap::frame_ms);
        if (workload.flight) {
            // A median would hide the rebuilds.
            results[i].update_ms = 0;
            for (const Lap& lap : laps[i]) results[i].update_ms += lap.update_ms / frames;
            results[i].frame_ms = results[i].update_ms + results[i].trace_ms;
        }
        results[i].bytes = contenders[i]->bytes();
    }

    const Answers last_frame = tetray.answers();
    for (std::size_t i = 0; i < baselines.size(); ++i) {
        if (baselines[i].is_variant) continue;
        if (workload.plays_clip) {
            results[i + 1].disagreement = disagreement_on_sample(workload, tetray, results[i + 1].setting,
                                                                 {frames * seconds_per_frame});
            continue;
        }
        Contender& baseline = *baselines[i].contender;
        if (baselines[i].bends_exactly) {
            const Instant calm{0, true};
            rays = diffuse_rays_at(calm);
            run_frame(tetray, calm, rays);
            run_frame(baseline, calm, rays);
        }
        results[i + 1].disagreement = disagreement(baselines[i].bends_exactly ? tetray.answers() : last_frame,
                                                   baseline.answers(), workload.ray_offset);
    }
    return results;
}

}  // namespace tetray::bench
