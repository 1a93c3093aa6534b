#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstring>

namespace tetray::gltf {
namespace {

Component component_of(const draco::PointAttribute& attribute, const Json& id) {
    switch (attribute.data_type()) {
        case draco::DT_INT8:
            return Component::int8;
        case draco::DT_UINT8:
            return Component::uint8;
        case draco::DT_INT16:
            return Component::int16;
        case draco::DT_UINT16:
            return Component::uint16;
        case draco::DT_UINT32:
            return Component::uint32;
        case draco::DT_FLOAT32:
            return Component::float32;
        default:
            id.fail("has a component type that glTF does not allow");
    }
}

DecodedArray copy_attribute(const draco::Mesh& mesh, const Json& id) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.integer());
    if (attribute == nullptr || attribute->num_components() == 0) {
        id.fail("is {}, but the compressed data has no such attribute", id.integer());
    }
    DecodedArray array{component_of(*attribute, id), attribute->num_components()};
    const std::size_t size = array.width * draco::DataTypeLength(attribute->data_type());
    array.bytes.resize(mesh.num_points() * size);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size()) id.fail("holds damaged data");
        std::memcpy(&array.bytes[point.value() * size], attribute->GetAddress(value), size);
    }
    return array;
}

DecodedArray copy_indices(const draco::Mesh& mesh) {
    constexpr std::size_t size = sizeof(Triangle);
    DecodedArray array{Component::uint32, 1, std::string(mesh.num_faces() * size, '\0')};
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        const auto& [a, b, c] = mesh.face(face);
        const Triangle triangle{a.value(), b.value(), c.value()};
        std::memcpy(&array.bytes[face.value() * size], triangle.data(), size);
    }
    return array;
}

}  // namespace

DracoMesh decode_draco(const Document& document, const Json& compression) {
    const std::string_view bytes = document.buffer_view(compression["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) compression.fail("holds damaged data: {}", decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result{.indices = copy_indices(mesh)};
    const Json ids = compression["attributes"];
    for (const std::string& name : ids.keys()) {
        if (!name.starts_with('_')) result.attributes[name] = copy_attribute(mesh, ids[name]);
    }
    return result;
}

}  // namespace tetray::gltf
