#include "io/gltf/instances.h"

#include "core/glm_bridge.h"
#include "io/gltf/accessor.h"
#include "io/gltf/hierarchy.h"

namespace tetray::gltf {
namespace {

Json instance_attributes(const Json& node) {
    return node.extension("EXT_mesh_gpu_instancing")["attributes"];
}

template <class Element>
std::vector<Element> read_or(const Document& document, const Json& reference, std::size_t count,
                             Element fallback) {
    return reference ? Accessor(document, reference, count).read<Element>() : std::vector(count, fallback);
}

}  // namespace

std::size_t count_instances(const Document& document, const Json& node) {
    const Json attributes = instance_attributes(node);
    if (!attributes || attributes.keys().empty()) return 1;
    if (node["skin"]) node.fail("has both a skin and instances, which is not supported");
    return Accessor(document, attributes[attributes.keys().front()]).count();
}

std::vector<glm::dmat4> read_instances(const Document& document, const Json& node) {
    const Json attributes = instance_attributes(node);
    const std::size_t count = count_instances(document, node);
    const auto translations = read_or(document, attributes["TRANSLATION"], count, Vec3{0, 0, 0});
    const auto rotations = read_or(document, attributes["ROTATION"], count, Vec4{0, 0, 0, 1});
    const auto scales = read_or(document, attributes["SCALE"], count, Vec3{1, 1, 1});
    std::vector<glm::dmat4> transforms(count);
    for (std::size_t index = 0; index < count; ++index) {
        const Vec4 q = rotations[index];
        if (q == Vec4{0, 0, 0, 0}) attributes["ROTATION"].fail("is zero in element {}", index);
        transforms[index] = compose(to_glm(translations[index]), {q.x, q.y, q.z, q.w}, to_glm(scales[index]));
    }
    return transforms;
}

}  // namespace tetray::gltf
