#include "scene/top_build.h"

#include "bvh/build.h"
#include "bvh/morton_build.h"

namespace tetray {

BuiltLinks build_by_area(const Backend& backend, const DeviceArray<Box>& boxes) {
    const std::vector<Box> downloaded = backend.is_host() ? std::vector<Box>() : boxes.download();
    Span<const Box> all = backend.is_host() ? boxes.span() : Span(downloaded);
    std::vector<Box> present;
    std::vector<std::uint32_t> leaves;
    if (std::ranges::any_of(all, [](const Box& box) { return box.is_empty(); })) {
        for (std::uint32_t i = 0; i < all.size(); ++i) {
            if (all[i].is_empty()) continue;
            present.push_back(all[i]);
            leaves.push_back(i);
        }
        all = present;
    }
    Topology tree = build_tree(all, leaves);
    DeviceArray<NodeLinks> links(backend);
    links.assign(tree.nodes);
    return {std::move(links), std::move(tree.level_starts)};
}

BuiltLinks build_by_codes(const Backend& backend, Span<const Box> boxes) {
    DeviceArray<MortonReport> report(backend);
    DeviceArray<std::uint64_t> codes(backend);
    DeviceArray<std::uint32_t> leaves(backend);
    DeviceArray<NodeLinks> links(backend);
    report.resize(1);
    codes.resize(boxes.size());
    leaves.resize(boxes.size());
    links.resize(boxes.size() + 1);

    backend.set_to_zero(report.data(), sizeof(MortonReport));
    backend.for_each(boxes.size() / SurveyBoxes::run_length + 1, SurveyBoxes{boxes, report.data()});
    backend.for_each(boxes.size(), FindMortonCodes{boxes.data(), report.data(), codes.data(), leaves.data()});
    backend.sort(codes.span(), leaves.span());
    const NodeLinks root{{0, report.download().front().leaf_count}};
    backend.copy(links.data(), &root, sizeof root);
    std::vector<std::uint32_t> starts{0, 1};
    for (int level = 0;; ++level) {
        backend.for_each(
            starts[level + 1] - starts[level],
            DivideByCodes{codes.data(), leaves.data(), links.data(), report.data(), starts[level], level});
        const std::uint32_t count = 1 + report.download().front().later_nodes;
        if (count == starts.back()) break;
        starts.push_back(count);
    }
    links.cut(starts.back());
    return {std::move(links), std::move(starts)};
}

}  // namespace tetray
