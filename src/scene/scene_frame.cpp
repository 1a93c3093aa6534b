#include "scene/scene_frame.h"

#include "core/stopwatch.h"

namespace tetray {
namespace {

const LevelView* rigid_view(const Backend& backend, SceneAsset& asset, std::uint32_t slot) {
    if (asset.rigid_view != nullptr) return asset.rigid_view;
    PosedLevel level(backend);
    level.seat(asset.resident, {}, 1, 1);
    LevelView view = level.view({}, {});
    view.motion.asset = slot;
    return asset.rigid_view = asset.resident.keep(view);
}

}  // namespace

SceneFrame::SceneFrame(const Contents& contents)
    : device_(contents.device()), run_views_(device_.backend()), top_tree_(device_.backend()) {
    changes_.records.add({0, contents.size()});
    changes_.runs.add({0, contents.runs().size()});
}

void SceneFrame::follow_options(Contents& contents, const CommitOptions& options) {
    if (options.duration != options_.duration || options.keys != options_.keys) {
        for (const auto& [index, posed] : posed_runs_) {
            const Run& run = contents.runs()[index];
            if (!run.inputs) continue;
            changes_.runs.add({index, 1});
            changes_.poses.add(run.ids);
        }
    }
    const bool has_other_keys =
        (options.duration != 0) != (options_.duration != 0) && contents.key_count() != 0;
    if (has_other_keys) changes_.records.add({0, contents.size()});
    changes_.boxes.add(changes_.records);
    if (options.viewpoint != options_.viewpoint) {
        changes_.runs.add({0, contents.runs().size()});
    } else if (options.viewpoint) {
        for (const IdRange range : changes_.boxes.ranges()) {
            for (const std::uint32_t run : range.of(contents.field(Field::run).on_host())) {
                if (run != no_id) changes_.runs.add({run, 1});
            }
        }
    }
    options_ = options;
}

PosedRun* SceneFrame::prepare_run(CommitWork& work, std::uint32_t index) {
    const Run& run = work.contents.runs()[index];
    const Layout layout = run.live != 0 ? work.contents.layout_of(run) : Layout{};
    Seating seating =
        run.live != 0 ? seat_by_distance(work.contents, index, layout, work.options) : Seating{};
    const bool needs_poses = layout.form != Form::rigid || !seating.seats.empty();

    if (const auto known = posed_runs_.find(index); known != posed_runs_.end()) {
        pose_bytes_ -= known->second.bytes();
        tetrahedra_ -= known->second.tetrahedra();
        if (!needs_poses || known->second.serial() != run.serial) {
            posed_runs_.erase(known);
            // The next view may get the address of this one, and must not pass for it.
            run_views_.overwrite({index, 1}).front() = {};
        }
    }
    if (needs_poses) {
        PosedRun& posed = posed_runs_.try_emplace(index, device_.backend(), index, run.serial).first->second;
        posed.prepare(work, layout, std::move(seating));
        return &posed;
    }
    if (run.live != 0) {
        SceneAsset& asset = work.contents.asset_of(run);
        publish(work, index,
                {rigid_view(device_.backend(), asset, run.asset), nullptr, run.ids.first,
                 asset.asset.model().origin});
    }
    return nullptr;
}

void SceneFrame::publish(CommitWork& work, std::uint32_t index, const RunView& view) {
    if (run_views_.on_host()[index] == view) return;
    run_views_.overwrite({index, 1}).front() = view;
    changes_.records.add(work.contents.runs()[index].ids);
}

CommitStats SceneFrame::catch_up(Contents& contents, const CommitOptions& options) {
    CommitStats stats;
    Changes put_off;
    CommitWork work{contents, options, changes_, put_off, stats, std::exchange(commits_behind_, 0) <= 1};
    std::vector<std::pair<std::uint32_t, PosedRun*>> posed;
    Stopwatch stopwatch;
    const auto end_stage = [&](double& milliseconds) {
        if (!posed.empty()) device_.backend().synchronize();
        milliseconds = stopwatch.lap();
    };

    follow_options(contents, options);
    run_views_.grow(contents.runs().size());
    for (const IdRange range : changes_.runs.ranges()) {
        for (std::uint32_t index = range.first; index < range.end(); ++index) {
            if (PosedRun* run = prepare_run(work, index)) posed.emplace_back(index, run);
        }
    }
    if (assets_ != contents.assets().all()) assets_ = contents.assets().all();
    const std::vector<Material>& materials = contents.materials();
    materials_.insert(materials_.end(), materials.begin() + std::ssize(materials_), materials.end());
    end_stage(stats.prepare_ms);

    for (const auto& [index, run] : posed) run->pose(work);
    end_stage(stats.pose_ms);

    for (const auto& [index, run] : posed) {
        run->refit(work);
        publish(work, index, run->publish(work));
        pose_bytes_ += run->bytes();
        tetrahedra_ += run->tetrahedra();
    }
    end_stage(stats.refit_ms);

    top_tree_.update(contents, run_views_.on_device(), options.duration, changes_, stats);
    device_.backend().synchronize();
    stats.top_ms = stopwatch.lap();

    changes_ = std::move(put_off);
    origin_ = contents.origin();
    view_ = top_tree_.view(options.duration);
    stats.tetrahedra = tetrahedra_;
    return stats;
}

const PosedRun* SceneFrame::posed_run(std::uint32_t run) const {
    const auto found = posed_runs_.find(run);
    return found != posed_runs_.end() ? &found->second : nullptr;
}

}  // namespace tetray
