#include "io/gltf/primitive_source.h"

#include <numeric>

#include "io/gltf/draco.h"

namespace tetray::gltf {

PrimitiveSource::PrimitiveSource(const Document& document, const Json& primitive)
    : document_(&document), json_(primitive) {
    const std::size_t mode = primitive["mode"].integer_or(static_cast<std::size_t>(Mode::triangles));
    if (mode > static_cast<std::size_t>(Mode::fan)) primitive["mode"].fail("has the unknown value {}", mode);
    if (mode < static_cast<std::size_t>(Mode::triangles) || !has("POSITION")) return;

    if (const Json compression = primitive.extension("KHR_draco_mesh_compression")) {
        open_draco(compression);
        return;
    }
    mode_ = static_cast<Mode>(mode);
    vertex_count_ = Accessor(document, primitive["attributes"]["POSITION"]).count();
    if (const Json indices = primitive["indices"]) indices_.emplace(document, indices);
    if (mode_ == Mode::triangles && corner_count() % 3 != 0) {
        primitive.fail("has {} {}, which is not a multiple of 3", corner_count(),
                       indices_ ? "indices" : "vertices");
    }
}

void PrimitiveSource::open_draco(const Json& compression) {
    DracoMesh mesh = decode_draco(*document_, compression);
    indices_.emplace(Json(), std::move(mesh.indices));
    for (auto& [name, array] : mesh.attributes) {
        if (has(name)) decoded_attributes_.try_emplace(name, json_["attributes"][name], std::move(array));
    }
    // Encoders may split or merge vertices, so the count that the accessors declare is not reliable.
    const auto positions = decoded_attributes_.find("POSITION");
    if (positions == decoded_attributes_.end()) compression.fail("has no POSITION");
    vertex_count_ = positions->second.count();
}

std::size_t PrimitiveSource::triangle_count() const {
    return mode_ == Mode::triangles ? corner_count() / 3 : std::max<std::size_t>(corner_count(), 2) - 2;
}

std::size_t PrimitiveSource::joint_set_count() const {
    std::size_t count = 0;
    while (has(fmt::format("JOINTS_{}", count))) ++count;
    return count;
}

std::vector<Triangle> PrimitiveSource::read_triangles() const {
    std::vector<std::uint32_t> corners;
    if (indices_) {
        corners = indices_->read_integers(1);
    } else {
        corners.resize(vertex_count_);
        std::iota(corners.begin(), corners.end(), 0);
    }
    std::vector<Triangle> triangles(triangle_count());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        if (mode_ == Mode::triangles) triangles[i] = {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]};
        if (mode_ == Mode::strip) triangles[i] = {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]};
        if (mode_ == Mode::fan) triangles[i] = {corners[i + 1], corners[i + 2], corners[0]};
        const std::uint32_t highest = std::ranges::max(triangles[i]);
        if (highest >= vertex_count_) {
            fail("triangle {} uses vertex {}, but there are only {}", i, highest, vertex_count_);
        }
    }
    return triangles;
}

Accessor PrimitiveSource::attribute(std::string_view name) const {
    const auto decoded = decoded_attributes_.find(name);
    if (decoded != decoded_attributes_.end()) return decoded->second;
    return {*document_, json_["attributes"][name], vertex_count_};
}

}  // namespace tetray::gltf
