// A mesh primitive as it lies in the file: enough to tell its size before any memory is taken for it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/gltf/accessor.h"

namespace tetray::gltf {

class PrimitiveSource {
public:
    /// Points, lines and a primitive with no positions have no triangles.
    PrimitiveSource(const Document& document, const Json& primitive);

    const Json& json() const { return json_; }

    std::size_t triangle_count() const;
    /// All in the accessors, which other primitives may share.
    std::size_t vertex_count() const { return vertex_count_; }
    /// How many pairs of JOINTS_n and WEIGHTS_n there are.
    std::size_t joint_set_count() const;

    /// Strips and fans are unrolled. Every index is below `vertex_count()`.
    std::vector<Triangle> read_triangles() const;

    /// An accessor with `vertex_count()` elements.
    Accessor attribute(std::string_view name) const;
    bool has(std::string_view name) const { return static_cast<bool>(json_["attributes"][name]); }

private:
    /// The values are those of `mode`; lower ones are points and lines.
    enum class Mode : std::uint8_t { triangles = 4, strip = 5, fan = 6 };

    void open_draco(const Json& compression);
    std::size_t corner_count() const { return indices_ ? indices_->count() : vertex_count_; }

    const Document* document_;
    Json json_;
    Mode mode_ = Mode::triangles;
    std::size_t vertex_count_ = 0;
    std::optional<Accessor> indices_;
    std::map<std::string, Accessor, std::less<>> decoded_attributes_;
};

}  // namespace tetray::gltf
