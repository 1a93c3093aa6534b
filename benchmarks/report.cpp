#include "report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace tetray::bench {

void print_table(const std::string& benchmark, const TetrayContender& tetray, Span<const Result> results) {
    const CommitStats& stats = tetray.stats();
    fmt::println("{}: {} triangles and {} tetrahedra in {} copies, baked in {:.0f} ms; Tetray on {}",
                 benchmark, stats.triangles, stats.tetrahedra, stats.instances, tetray.bake_ms(),
                 tetray.scene().device().info().description);
    if (const Copies first = tetray.scene().copies().front(); !first.asset().model().clips.empty())
        fmt::println("each has {} tetrahedra at full detail, and an error of {:.4f}", first.tetrahedra(),
                     first.max_error());
    fmt::println("{:<17}{:>11}{:>11}{:>11}{:>9}{:>9}{:>10}  {}", "", "update ms", "trace ms", "frame ms",
                 "MB", "ratio", "differ", "setting");
    for (const Result& result : results) {
        fmt::println("{:<17}{:>11.2f}{:>11.2f}{:>11.2f}{:>9.1f}{:>9.2f}{:>9.3f}%  {}", result.name,
                     result.update_ms, result.trace_ms, result.frame_ms,
                     static_cast<double>(result.bytes) / 1e6, result.frame_ms / results.front().frame_ms,
                     100 * result.disagreement, result.setting);
    }
}

void print_json(const std::string& benchmark, const TetrayContender& tetray, Span<const Result> results) {
    const CommitStats& stats = tetray.stats();
    nlohmann::ordered_json json{
        {"benchmark", benchmark},       {"device", tetray.scene().device().info().description},
        {"triangles", stats.triangles}, {"tetrahedra", stats.tetrahedra},
        {"instances", stats.instances}, {"bake_ms", tetray.bake_ms()}};
    if (const Copies first = tetray.scene().copies().front(); !first.asset().model().clips.empty())
        json["max_error"] = first.max_error();
    for (const Result& result : results) {
        json["results"][result.name] = {
            {"update_ms", result.update_ms}, {"trace_ms", result.trace_ms},
            {"frame_ms", result.frame_ms},   {"bytes", result.bytes},
            {"setting", result.setting},     {"disagreement", result.disagreement}};
    }
    fmt::println("{}", json.dump(2));
}

}  // namespace tetray::bench
