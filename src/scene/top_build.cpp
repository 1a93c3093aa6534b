#include "scene/top_build.h"

#include "bvh/build.h"
#include "bvh/morton_build.h"

namespace tetray {

DeviceArray<NodeLinks> build_by_area(const Backend& backend, const DeviceArray<Box>& boxes) {
    std::vector<Box> present = boxes.download();
    std::vector<std::uint32_t> leaves;
    leaves.reserve(present.size());
    for (std::uint32_t i = 0; i < present.size(); ++i) {
        if (present[i].is_empty()) continue;
        present[leaves.size()] = present[i];
        leaves.push_back(i);
    }
    ClusteredTopology tree = build_tree(Span(present).first(leaves.size()), LeafRule{});
    for (NodeLinks& node : tree.topology.nodes) {
        for (Link& link : node.children) {
            if (link != no_child && is_leaf(link)) link = leaf_flag | leaves[tree.primitives[index_of(link)]];
        }
    }
    DeviceArray<NodeLinks> links(backend);
    links.assign(tree.topology.nodes);
    return links;
}

DeviceArray<NodeLinks> build_by_codes(const Backend& backend, Span<const Box> boxes) {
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
    std::uint32_t count = 1;
    for (std::uint32_t first = 0, level = 0; first < count; ++level) {
        backend.for_each(count - first, DivideByCodes{codes.data(), leaves.data(), links.data(),
                                                      report.data(), first, static_cast<int>(level)});
        first = std::exchange(count, 1 + report.download().front().later_nodes);
    }
    links.cut(count);
    return links;
}

}  // namespace tetray
