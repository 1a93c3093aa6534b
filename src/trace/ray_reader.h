// A caller's rays, in whatever layout, as kernels read them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tetray/batches.h"

namespace tetray {

struct RayReader {
    const Ray* packed;  ///< If there are any, `arrays` gives only the size.
    RayArrays arrays;
    Vec3d origin;  ///< It is subtracted from each ray's.

    TETRAY_HD std::size_t size() const { return arrays.size; }

    /// Fills `rays` from the arrays, a field at a time, so that each loop is simple.
    TETRAY_HD void gather(std::size_t first, Span<Ray> rays) const {
        const Ray shared = arrays.shared.relative_to(origin);
        for (Ray& ray : rays) ray = shared;
        const auto loop = [&](const Strided& field, auto number, const auto& assign) {
            const auto* bytes = static_cast<const char*>(field.data);
            const std::ptrdiff_t stride = field.stride, axis_stride = field.axis_stride;
            std::ptrdiff_t item = static_cast<std::ptrdiff_t>(first) * stride;
            for (Ray& ray : rays) {
                assign(ray, [&](int axis) {
                    return *reinterpret_cast<const decltype(number)*>(bytes + item + axis * axis_stride);
                });
                item += stride;
            }
        };
        const auto read = [&](const Strided& field, const auto& assign) {
            if (field.data != nullptr) field.is_double ? loop(field, 0.0, assign) : loop(field, 0.0F, assign);
        };
        const auto vector = [](const auto& at) { return Vec3d{at(0), at(1), at(2)}; };
        if (const Vec3d offset = origin; offset == Vec3d{0, 0, 0}) {
            read(arrays.origins, [&](Ray& ray, const auto& at) { ray.origin = to_float(vector(at)); });
        } else {
            read(arrays.origins,
                 [&](Ray& ray, const auto& at) { ray.origin = to_float(vector(at) - offset); });
        }
        read(arrays.directions, [&](Ray& ray, const auto& at) { ray.direction = to_float(vector(at)); });
        read(arrays.tmins, [](Ray& ray, const auto& at) { ray.tmin = static_cast<float>(at(0)); });
        read(arrays.tmaxs, [](Ray& ray, const auto& at) { ray.tmax = static_cast<float>(at(0)); });
        read(arrays.times, [](Ray& ray, const auto& at) { ray.time = static_cast<float>(at(0)); });
        if (arrays.masks.data != nullptr)
            loop(arrays.masks, 0U, [](Ray& ray, const auto& at) { ray.mask = at(0); });
    }
};

}  // namespace tetray
