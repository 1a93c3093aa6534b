// Writes small glTF files, good and bad.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "support/errors.h"
#include "support/files.h"
#include "tetray/io.h"

namespace tetray {

inline std::ostream& operator<<(std::ostream& stream, Vec3 v) {
    return stream << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

}  // namespace tetray

namespace tetray::test {

using testing::ElementsAre;

MATCHER_P3(is_near, x, y, z, "") {
    return length(arg - Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}) < 1e-3F;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Starts as one node that draws the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), from accessor and view 0.
/// A `pointer` is a JSON pointer; one with no leading slash starts at that node's primitive.
class GltfFixture : public testing::Test {
protected:
    GltfFixture();

    /// Puts JSON text at `pointer`, or removes what is there if the text is empty.
    void set(const std::string& pointer, const std::string& json);

    /// Adds a buffer view, and puts its index at `pointer`.
    void set_view(const std::string& pointer, const std::string& bytes);

    /// Adds an accessor with a view of its own, and puts its index at `pointer`. Gives the accessor's
    /// pointer.
    template <class T = float>
    std::string set_accessor(const std::string& pointer, const std::string& type,
                             const std::vector<T>& values) {
        const int integer_type = sizeof(T) == 4 ? 5125 : 5118 + 2 * sizeof(T) + (std::is_signed_v<T> ? 0 : 1);
        return set_accessor(pointer, type, std::is_integral_v<T> ? integer_type : 5126, values.size(),
                            bytes_of(values));
    }

    /// Adds a channel, with a sampler of its own, to an animation.
    void animate(int animation, int node, const std::string& path, const std::vector<float>& times,
                 const std::vector<float>& values, const std::string& interpolation = "LINEAR");

    /// The pointer to every value in the JSON that is not an array or an object.
    std::vector<std::string> leaves() const;

    std::string gltf() const;
    std::string glb() const;

    Model load_glb() const { return load(folder.write("model.glb", glb())); }
    Model load_gltf(const LoadOptions& options = {}) const {
        return load(folder.write("model.gltf", gltf()), options);
    }

    void expect_error(const std::string& text) const;

    /// Expects the error after one change, which it then undoes.
    void expect_error_with(const std::string& pointer, const std::string& json, const std::string& text);

    /// The GLB file after one change.
    std::string glb_with(const std::string& pointer, const std::string& json);

    ScratchFolder folder;
    std::string buffer;

private:
    std::string set_accessor(const std::string& pointer, const std::string& type, int component,
                             std::size_t numbers, const std::string& bytes);

    std::shared_ptr<nlohmann::json> json_;
};

}  // namespace tetray::test
