#include "io/parts/weld.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace tetray {
namespace {

/// The most that meshoptimizer compares in one stream.
constexpr std::size_t max_stream_bytes = 256;

std::vector<std::uint32_t> group(std::size_t count, Span<const meshopt_Stream> streams) {
    std::vector<std::uint32_t> groups(count);
    meshopt_generateVertexRemapMulti(groups.data(), nullptr, count, count, streams.data(), streams.size());
    return groups;
}

}  // namespace

Welder::Welder(const Mesh& mesh) {
    std::vector<meshopt_Stream> streams;
    const auto add = [&]<class T>(const std::vector<T>& values) {
        if (!values.empty()) streams.push_back({values.data(), sizeof(T), sizeof(T)});
    };
    add(mesh.positions);
    add(mesh.normals);
    add(mesh.uvs);
    add(mesh.colors);
    groups_ = group(mesh.positions.size(), streams);
}

void Welder::split_by_bytes(const void* values, std::size_t bytes_per_vertex) {
    for (std::size_t at = 0; at < bytes_per_vertex; at += max_stream_bytes) {
        const std::size_t size = std::min(max_stream_bytes, bytes_per_vertex - at);
        const std::array<meshopt_Stream, 2> streams{
            {{groups_.data(), sizeof(std::uint32_t), sizeof(std::uint32_t)},
             {static_cast<const char*>(values) + at, size, bytes_per_vertex}}};
        groups_ = group(groups_.size(), streams);
    }
}

std::vector<std::uint32_t> Welder::first_equals() const {
    std::vector<std::uint32_t> first_of_group;
    std::vector<std::uint32_t> firsts(groups_.size());
    for (std::size_t vertex = 0; vertex < groups_.size(); ++vertex) {
        if (groups_[vertex] == first_of_group.size()) first_of_group.push_back(vertex);
        firsts[vertex] = first_of_group[groups_[vertex]];
    }
    return firsts;
}

void replace_vertices(std::vector<Triangle>& triangles, Span<const std::uint32_t> replacements) {
    for (Triangle& triangle : triangles) {
        for (std::uint32_t& vertex : triangle) vertex = replacements[vertex];
    }
}

}  // namespace tetray
