#include "summary.h"

#include <fmt/format.h>

namespace tetray::cli {
namespace {

std::string in_bytes(std::uint64_t bytes) {
    constexpr double kilobyte = 1e3;
    constexpr double megabyte = 1e6;
    const auto size = static_cast<double>(bytes);
    return size < megabyte ? fmt::format("{:.1f} kB", size / kilobyte)
                           : fmt::format("{:.1f} MB", size / megabyte);
}

}  // namespace

std::string_view name_of(DeviceKind kind) {
    return kind == DeviceKind::cuda ? "cuda" : "cpu";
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
    if (last_.left_out.empty()) last_ = stats;
    ++commits_;
    pose_ms_ += stats.pose_ms;
    refit_ms_ += stats.refit_ms;
    top_ms_ += stats.top_ms;
}

void CommitTimes::print(const SceneArguments& arguments, const OpenScene& scene, std::string_view work,
                        double work_ms) const {
    const auto print_time = [](std::string_view stage, double total_ms, std::size_t count) {
        print_line(stderr, stage,
                   fmt::format("{:.2f} ms{}", total_ms / static_cast<double>(count),
                               count > 1 ? fmt::format(", mean of {}", grouped(count)) : ""));
    };
    print_device(stderr, arguments, scene.animated.scene().device());
    print_sizes(stderr, last_);
    print_time("load", scene.load_ms, 1);
    print_time("bake", scene.animated.bake_ms(), 1);
    print_time("pose", pose_ms_, commits_);
    print_time("refit", refit_ms_, commits_);
    print_time("top tree", top_ms_, commits_);
    print_time(work, work_ms, commits_);
}

}  // namespace tetray::cli
