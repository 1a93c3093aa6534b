#include "scene/top_tree.h"

#include "scene/top_build.h"

namespace tetray {
namespace {

/// The limits at which a rebuild is due: see "A living scene" in docs/performance.md. The last two are shares
/// of the copies: those that have come and gone since the last build, and those that need a place at once.
constexpr float most_inflation = 1.09F;
constexpr double most_turnover = 0.125, most_strays = 0.0625;

/// With more changed copies than this share, it is quicker to refit every node than to find theirs.
constexpr double most_traced_changes = 0.125;

/// A quick build serves a tree of more copies than the first if the last one did not last, and on a GPU one
/// of more than the second, which the host would take several milliseconds over.
constexpr std::size_t least_quick_size = 1024, most_host_size = 32'768;

}  // namespace

TopTree::TopTree(const Backend& backend)
    : backend_(backend),
      instances_(backend),
      to_objects_(backend),
      identities_(backend),
      spans_(backend),
      boxes_(backend),
      homes_(backend),
      strays_(backend),
      newly_left_out_(backend),
      links_(backend),
      bounds_(backend),
      states_(backend),
      device_report_(backend),
      chosen_(backend) {
    device_report_.assign({&report_, 1});
}

LivingTree TopTree::tree() const {
    return {links_.data(), bounds_.data(), states_.data(), static_cast<std::uint32_t>(links_.size()),
            boxes_.data(), homes_.data(),  strays_.data(), &device_report_.data()->tree};
}

SceneView TopTree::view(double duration) const {
    const bool is_alone = instances_.size() == 1 && !report_.tree.bounds.is_empty();
    return {links_.data(),
            bounds_.data(),
            instances_.span(),
            to_objects_.data(),
            identities_.data(),
            spans_.data(),
            is_alone ? leaf_flag : 0,
            duration != 0 ? static_cast<float>(1 / duration) : 0};
}

void TopTree::make_room(const Contents& contents) {
    const std::size_t known = homes_.size(), size = contents.size();
    instances_.grow(size);
    to_objects_.grow(size);
    identities_.grow(size);
    boxes_.grow(size);
    homes_.grow(size);
    backend_.fill(homes_.data() + known, no_node & 0xFF, (size - known) * sizeof(std::uint32_t));
    strays_.resize(size);
    newly_left_out_.resize(size);
}

void TopTree::place(Contents& contents, const RunView* runs, double duration, Changes& changes) {
    make_room(contents);
    if (duration != 0) spans_.grow(contents.key_count());
    const PlacementsView placements = contents.placements_on_device(duration);
    chosen_.choose(changes.records.ranges());
    backend_.for_each(chosen_.size(), WriteRecords{placements, runs, chosen_.on_device(), instances_.data(),
                                                   identities_.data()});
    chosen_.choose(changes.boxes.ranges());
    backend_.for_each(chosen_.size(),
                      PlaceInstances{placements, runs, chosen_.on_device(), to_objects_.data(), spans_.data(),
                                     boxes_.data(), tree(), newly_left_out_.data(),
                                     &device_report_.data()->left_out_count});
}

void TopTree::update(Contents& contents, const RunView* runs, double duration, Changes& changes,
                     CommitStats& stats) {
    const bool has_tree = links_.size() != 0;
    changes.boxes.add(changes.records);
    if (!changes.boxes.is_empty() || !has_tree) {
        place(contents, runs, duration, changes);
        stats.placed = chosen_.size();
        const std::size_t leaves = contents.live_copies();
        if (has_tree) {
            const bool are_many = chosen_.size() > most_traced_changes * static_cast<double>(leaves);
            are_many ? refit_all() : climb({chosen_.on_device(), homes_.data()});
        }
        hear_report();
        note_left_out(changes.boxes.ranges());
        stats.top_rebuilt = !has_tree || !insert_strays(leaves, stats) || inflation() > most_inflation;
        if (stats.top_rebuilt) {
            rebuild(leaves);
            stats.top_inserted = 0;
        } else {
            ++refits_;
        }
    }
    stats.top_inflation = inflation();
    stats.bounds = report_.tree.bounds;
    stats.left_out.assign(left_out_.begin(), left_out_.end());
}

void TopTree::hear_report() {
    backend_.copy(&report_, device_report_.data(), sizeof report_);
}

void TopTree::note_left_out(Span<const IdRange> placed) {
    for (std::size_t i = 0; i < placed.size() && !left_out_.empty(); ++i)
        left_out_.erase(left_out_.lower_bound(placed[i].first), left_out_.lower_bound(placed[i].end()));
    if (report_.left_out_count == 0) return;
    std::vector<std::uint32_t> fresh(std::exchange(report_.left_out_count, 0));
    backend_.copy(fresh.data(), newly_left_out_.data(), Span(fresh).size_bytes());
    left_out_.insert(fresh.begin(), fresh.end());
    backend_.set_to_zero(&device_report_.data()->left_out_count, sizeof report_.left_out_count);
}

void TopTree::climb(Climbs climbs, bool follows_insertion) const {
    backend_.for_each(climbs.chosen.count, AnnounceClimbs{states_.data(), climbs});
    backend_.for_each(climbs.chosen.count, ClimbAndRefit{{tree(), follows_insertion}, climbs});
}

void TopTree::refit_all() const {
    const std::uint32_t built = level_starts_.back();
    climb({{nullptr, built, report_.tree.node_count - built}, nullptr, built});
    for (std::size_t level = level_starts_.size() - 1; level-- > 0;) {
        const std::uint32_t first = level_starts_[level], count = level_starts_[level + 1] - first;
        backend_.for_each(count, RefitNodes{{tree()}, first, count});
    }
}

bool TopTree::insert_strays(std::size_t leaves, CommitStats& stats) {
    const std::uint32_t count = report_.tree.stray_count;
    insertions_ += count;
    const auto size = static_cast<double>(leaves);
    if (count > most_strays * size ||
        static_cast<double>(insertions_ + report_.tree.departures) > 2 * most_turnover * size)
        return false;
    if (count == 0) return true;
    backend_.for_each(count, InsertStrays{tree(), report_.tree.node_count});
    backend_.set_to_zero(&tree().report->stray_count, sizeof count);
    hear_report();
    if (report_.tree.node_count > links_.size()) return false;
    climb({{strays_.data(), 0, count}}, true);
    hear_report();
    stats.top_inserted = count;
    return true;
}

void TopTree::rebuild(std::size_t leaves) {
    const bool did_not_last = was_rebuilt_ && refits_ == 0;
    const bool is_quick = leaves > (did_not_last         ? least_quick_size
                                    : backend_.is_host() ? max_instances
                                                         : most_host_size);
    auto [links, level_starts] =
        is_quick ? build_by_codes(backend_, boxes_.span()) : build_by_area(backend_, boxes_);
    // With room for insertions. Mostly it depends only on the number of copies, so that rebuilds do not
    // change it.
    const std::size_t capacity = std::max(links.size() + links.size() / 8, leaves * 2 / 5) + 1;
    was_rebuilt_ = links_.size() != 0;
    links_.resize(capacity);
    bounds_.resize(capacity);
    states_.resize(capacity);
    backend_.copy(links_.data(), links.data(), links.span().size_bytes());
    backend_.fill(homes_.data(), no_node & 0xFF, homes_.span().size_bytes());
    const auto count = static_cast<std::uint32_t>(links.size());
    report_ = {{.node_count = count}};
    device_report_.assign({&report_, 1});
    backend_.for_each(count, AdoptNodes{tree()});
    level_starts_ = std::move(level_starts);
    refit_all();
    hear_report();
    insertions_ = refits_ = 0;
}

std::size_t TopTree::bytes() const {
    return instances_.bytes() + to_objects_.bytes() + identities_.bytes() + spans_.bytes() + boxes_.bytes() +
           homes_.bytes() + strays_.bytes() + newly_left_out_.bytes() + links_.bytes() + bounds_.bytes() +
           states_.bytes();
}

}  // namespace tetray
