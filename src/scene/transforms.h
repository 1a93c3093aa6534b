// Object-to-world transforms, with their translations to about 48 bits.
#pragma once

#include <string>

#include "core/linear.h"
#include "scene/column.h"

namespace tetray {

struct TransformsView {
    const Transform* rounded;
    const Vec3* remainders;  ///< What rounding took from each translation; null if nothing ever.
    Vec3d scene_origin;

    /// From coordinates relative to the model's origin to ones relative to the scene's.
    TETRAY_HD Transform get(std::size_t index, Vec3d model_origin) const {
        Transform result = rounded[index];
        if (remainders == nullptr && dot(scene_origin, scene_origin) + dot(model_origin, model_origin) == 0)
            return result;
        const Vec3d remainder = remainders != nullptr ? to_double(remainders[index]) : Vec3d{0, 0, 0};
        for (int row = 0; row < 3; ++row) {
            const double shift = dot(to_double(result.linear_row(row)), model_origin) - scene_origin[row];
            result.rows[row].w = static_cast<float>(result.rows[row].w + shift + remainder[row]);
        }
        return result;
    }
};

/// One item for each transform.
struct RoundTransforms {
    const PreciseTransform* precise;
    Transform* rounded;
    Vec3* remainders;

    TETRAY_HD void operator()(std::size_t i) const {
        const auto& rows = precise[i].rows;
        for (int row = 0; row < 3; ++row) {
            const Vec3 linear = to_float(Vec3d{rows[row][0], rows[row][1], rows[row][2]});
            rounded[i].rows[row] = {linear.x, linear.y, linear.z, static_cast<float>(rows[row][3])};
        }
        remainders[i] =
            to_float(Vec3d{rows[0][3], rows[1][3], rows[2][3]} - to_double(rounded[i].translation()));
    }
};

/// One item for each of some consecutive transforms.
struct ResolveTransforms {
    TransformsView all;
    std::uint32_t first;
    Vec3d model_origin;
    Transform* resolved;

    TETRAY_HD void operator()(std::size_t i) const { resolved[i] = all.get(first + i, model_origin); }
};

/// A caller's transforms, in host or device memory, for the length of one edit.
class GivenTransforms {
public:
    GivenTransforms(const Backend& backend, Span<const Transform> given);
    GivenTransforms(const Backend& backend, Span<const PreciseTransform> given);

    std::size_t size() const { return rounded_.size(); }
    bool is_precise() const { return remainders_ != nullptr; }
    bool is_on_device() const { return is_on_device_; }

    /// Throws for a bad one in host memory. Each copy has `keys` of them.
    void check(const std::string& name, std::uint32_t keys) const;

private:
    friend class Transforms;

    const Backend& backend_;
    bool is_on_device_;
    Span<const Transform> rounded_;
    const Vec3* remainders_ = nullptr;
    std::shared_ptr<void> memory_;
};

class Transforms {
public:
    explicit Transforms(const Backend& backend)
        : backend_(backend), rounded_(backend), remainders_(backend) {}

    void grow(std::size_t size);

    /// Fills the range with every `stride`th transform from `first` on. Only those on the device heed the
    /// ownership.
    void write(IdRange range, const GivenTransforms& given, std::size_t first, std::uint32_t stride,
               Ownership ownership = {});

    Span<const Transform> rounded_on_host() { return rounded_.on_host(); }
    TransformsView on_host(Vec3d scene_origin);
    TransformsView on_device(Vec3d scene_origin);
    std::size_t bytes() const { return rounded_.bytes() + remainders_.bytes(); }

private:
    const Backend& backend_;
    Column<Transform> rounded_;
    Column<Vec3> remainders_;
};

}  // namespace tetray
