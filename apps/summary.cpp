#include "summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace tetray::cli {
namespace {

std::string in_bytes(std::uint64_t bytes) {
    constexpr double kilobyte = 1e3;
    constexpr double megabyte = 1e6;
    const auto size = static_cast<double>(bytes);
    return size < megabyte ? fmt::format("{:.1f} kB", size / kilobyte)
                           : fmt::format("{:.1f} MB", size / megabyte);
}

/// The copies of one bake that bend in one way.
struct BentCopies {
    std::string model;
    Form form = Form::exact;
    std::size_t tetrahedra = 0;
    std::uint64_t count = 0;
    std::optional<float> max_error;  ///< Absent where it would have to be measured.
};

std::vector<BentCopies> bent_copies(const AnimatedScene& animated) {
    std::vector<BentCopies> kinds;
    std::map<std::tuple<const AssetData*, std::size_t, bool>, std::size_t> places;
    const std::vector<Copies> objects = animated.scene().copies();
    for (std::size_t index = 0; index < objects.size(); ++index) {
        const Copies& copies = objects[index];
        if (copies.size() == 0 || copies.form() == Form::rigid) continue;
        const Asset asset = copies.asset();
        const bool is_known = !asset.options().cage_resolution || !animated.has_wind(index);
        const auto [place, is_new] =
            places.try_emplace({&asset.data(), copies.tetrahedra(), is_known}, kinds.size());
        if (is_new) kinds.push_back({asset.model().name, copies.form(), copies.tetrahedra()});
        BentCopies& kind = kinds[place->second];
        kind.count += copies.size();
        if (is_known) kind.max_error = std::max(kind.max_error.value_or(0), copies.max_error());
    }
    return kinds;
}

void print_forms(const AnimatedScene& animated) {
    constexpr std::size_t most_lines = 5;
    const std::vector<BentCopies> kinds = bent_copies(animated);
    const std::size_t shown = kinds.size() > most_lines ? most_lines - 1 : kinds.size();
    for (const BentCopies& kind : Span(kinds).first(shown)) {
        std::string text = fmt::format("{} x {}: {}", grouped(kind.count), kind.model, name_of(kind.form));
        if (kind.form == Form::cage) {
            text += fmt::format(" of {} tetrahedra", grouped(kind.tetrahedra));
            if (kind.max_error) text += fmt::format(", max_error {:.3g}", *kind.max_error);
        }
        print_line(stderr, "form", text);
    }
    if (shown < kinds.size())
        print_line(stderr, "form", fmt::format("{} more; see tetray info", grouped(kinds.size() - shown)));
}

}  // namespace

std::string_view name_of(DeviceKind kind) {
    return kind == DeviceKind::cuda ? "cuda" : "cpu";
}

std::string_view name_of(Form form) {
    return form == Form::cage ? "cage" : form == Form::exact ? "exact" : "rigid";
}

std::string grouped(std::uint64_t count) {
    return fmt::format("{}", fmt::group_digits(count));
}

void print_line(std::FILE* stream, std::string_view label, std::string_view value) {
    fmt::print(stream, "{:<12}{}\n", label, value);
}

void print_device(std::FILE* stream, const SceneArguments& arguments, const Device& device) {
    const DeviceInfo& chosen = device.info();
    std::string text = fmt::format("{} ({})", name_of(chosen.kind), chosen.description);
    if (arguments.device == "auto") {
        text += ", chosen by auto";
        for (const DeviceInfo& other : list_devices()) {
            if (!other.available) text += fmt::format("; no {}: {}", name_of(other.kind), other.description);
        }
    }
    print_line(stream, "device", text);
}

void print_sizes(std::FILE* stream, const CommitStats& stats) {
    print_line(stream, "triangles", grouped(stats.triangles));
    print_line(stream, "instances", grouped(stats.instances));
    print_line(stream, "tetrahedra", grouped(stats.tetrahedra));
    print_line(stream, "memory",
               fmt::format("{}, and {} for shading", in_bytes(stats.bytes), in_bytes(stats.shading_bytes)));
    if (!stats.left_out.empty()) {
        print_line(stream, "left out",
                   fmt::format("{} instances that cannot be posed; the first is {}", stats.left_out.size(),
                               stats.left_out.front()));
    }
}

void CommitTimes::add(const CommitStats& stats) {
    // A commit that left copies out is kept, so that the summary says so.
    if (largest_.left_out.empty() && (stats.bytes >= largest_.bytes || !stats.left_out.empty()))
        largest_ = stats;
    ++commits_;
    lacking_keys_ += stats.lacks_keys ? 1 : 0;
    keys_ += stats.keys;
    most_keys_ = std::max(most_keys_, stats.keys);
    trees_rebuilt_ += stats.trees_rebuilt;
    tops_rebuilt_ += stats.top_rebuilt ? 1 : 0;
    pose_ms_ += stats.pose_ms;
    refit_ms_ += stats.refit_ms;
    top_ms_ += stats.top_ms;
}

void CommitTimes::print_work() const {
    if (keys_ <= 1) return;
    std::string text = grouped(commits_);
    text += most_keys_ == 1 ? ", all still" : fmt::format(", with {} keys", grouped(keys_));
    if (most_keys_ > 1 && commits_ > 1) text += fmt::format(" in all and at most {} in one", most_keys_);
    if (lacking_keys_ != 0) text += fmt::format("; {} lacked keys", grouped(lacking_keys_));
    print_line(stderr, "commits", text);
    // The first commit always builds.
    if (trees_rebuilt_ == 0 && tops_rebuilt_ <= 1) return;
    print_line(stderr, "rebuilt",
               fmt::format("the top tree in {} commits, and {} trees of copies", grouped(tops_rebuilt_),
                           grouped(trees_rebuilt_)));
}

void CommitTimes::print(const SceneArguments& arguments, const OpenScene& scene, std::string_view work,
                        double work_ms) const {
    const auto print_time = [](std::string_view stage, double total_ms, std::size_t count) {
        print_line(stderr, stage,
                   fmt::format("{:.2f} ms{}", total_ms / static_cast<double>(count),
                               count > 1 ? fmt::format(", mean of {}", grouped(count)) : ""));
    };
    print_device(stderr, arguments, scene.animated.scene().device());
    print_sizes(stderr, largest_);
    print_forms(scene.animated);
    print_work();
    print_time("load", scene.load_ms, 1);
    print_time("bake", scene.animated.bake_ms(), 1);
    print_time("pose", pose_ms_, commits_);
    print_time("refit", refit_ms_, commits_);
    print_time("top tree", top_ms_, commits_);
    print_time(work, work_ms, commits_);
}

}  // namespace tetray::cli
