#include "io/parts/placement.h"

#include "core/fail.h"
#include "core/glm_bridge.h"

namespace tetray {
namespace {

/// The inverse transpose up to a positive factor, which also exists for a transform that flattens.
glm::dmat3 normal_matrix(const glm::dmat4& transform) {
    const glm::dmat3 m(transform);
    const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
    return mirrors(transform) ? -cofactors : cofactors;
}

/// Transforms `vector`, and scales it by the factor that makes the transformed `normal` a unit vector.
Vec3 transform_with_normal(const glm::dmat3& matrix, Vec3 vector, Vec3 normal) {
    const double size = glm::length(matrix * to_glm(normal));
    return size > 0 ? from_glm(matrix * to_glm(vector) / size) : Vec3{0, 0, 0};
}

void append_vertices(const Mesh& part, const glm::dmat4& transform, Mesh& mesh) {
    for (const Vec3 position : part.positions) {
        mesh.positions.push_back(from_glm(glm::dvec3(transform * glm::dvec4(to_glm(position), 1))));
        if (!is_in_range(mesh.positions.back())) {
            fail("its transform takes a vertex beyond the limit of {:g}", max_coordinate);
        }
    }
    const std::size_t first = mesh.positions.size() - part.positions.size();
    // An array stays empty until some primitive has it.
    const auto extend = [&]<class T>(const std::vector<T>& from, std::vector<T>& to, T filler) {
        if (from.empty() && to.empty()) return;
        to.reserve(mesh.positions.capacity());
        to.resize(first, filler);
        to.insert(to.end(), from.begin(), from.end());
        to.resize(mesh.positions.size(), filler);
    };
    extend(part.normals, mesh.normals, {0, 0, 0});
    extend(part.uvs, mesh.uvs, {0, 0});
    extend(part.colors, mesh.colors, {1, 1, 1, 1});
    const glm::dmat3 matrix = normal_matrix(transform);
    for (Vec3& normal : Span<Vec3>(mesh.normals).last(part.normals.size())) {
        normal = transform_with_normal(matrix, normal, normal);
    }
}

void append_influences(const Primitive& primitive, const Placement& placement, Rig& rig) {
    const std::size_t width = rig.influences_per_vertex;
    const std::size_t count = primitive.mesh.positions.size();
    rig.influences.resize(rig.influences.size() + count * width);
    const Span<Influence> added = Span<Influence>(rig.influences).last(count * width);
    if (placement.joint) {
        for (std::size_t vertex = 0; vertex < count; ++vertex) added[vertex * width] = {*placement.joint, 1};
    }
    if (!placement.skin) return;
    const Run skin = *placement.skin;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        for (std::size_t slot = 0; slot < primitive.influences_per_vertex; ++slot) {
            const auto [joint, weight] =
                primitive.influences[vertex * primitive.influences_per_vertex + slot];
            if (joint >= skin.count)
                fail("a vertex uses joint {}, but the skin has only {}", joint, skin.count);
            added[vertex * width + slot] = {skin.first + joint, weight};
        }
    }
}

void append_morph_targets(const Primitive& primitive, const Placement& placement, std::uint32_t first_vertex,
                          Rig& rig) {
    const glm::dmat3 linear(placement.transform);
    const glm::dmat3 matrix = normal_matrix(placement.transform);
    for (MorphTarget target : primitive.morph_targets) {
        for (Vec3& offset : target.position_offsets) offset = from_glm(linear * to_glm(offset));
        std::size_t vertex = target.first_vertex;
        for (Vec3& offset : target.normal_offsets) {
            offset = transform_with_normal(matrix, offset, primitive.mesh.normals[vertex++]);
        }
        target.first_vertex += first_vertex;
        target.weight += placement.first_morph_weight;
        rig.morph_targets.push_back(std::move(target));
    }
}

}  // namespace

bool mirrors(const glm::dmat4& transform) {
    return glm::determinant(glm::dmat3(transform)) < 0;
}

void append_primitive(const Primitive& primitive, const Placement& placement,
                      const std::vector<bool>& mirrored_joints, Model& model) {
    const std::uint32_t first = model.mesh.positions.size();
    append_vertices(primitive.mesh, placement.transform, model.mesh);
    append_influences(primitive, placement, model.rig);
    append_morph_targets(primitive, placement, first, model.rig);

    const bool is_mirrored = mirrors(placement.transform);
    const auto is_mirrored_by_joint = [&](std::size_t vertex) {
        if (!placement.skin && !placement.joint) return false;
        const Influence heaviest = model.rig.influences[vertex * model.rig.influences_per_vertex];
        return heaviest.weight > 0 && mirrored_joints[heaviest.joint];
    };
    for (const auto [a, b, c] : primitive.mesh.triangles) {
        Triangle& triangle = model.mesh.triangles.emplace_back(Triangle{first + a, first + b, first + c});
        if (is_mirrored != is_mirrored_by_joint(triangle[0])) std::swap(triangle[1], triangle[2]);
    }
    model.mesh.materials.resize(model.mesh.triangles.size(), primitive.material);
}

}  // namespace tetray
