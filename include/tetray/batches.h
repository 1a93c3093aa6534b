// The rays and points that a query takes, as arrays of structs or as one array for each field.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "tetray/ray.h"

namespace tetray {

/// One field of each item of a batch, anywhere in host or device memory. The numbers must be aligned.
struct Strided {
    const void* data = nullptr;
    std::ptrdiff_t stride = 0;       ///< Bytes from one item to the next. It may be 0 or negative.
    std::ptrdiff_t axis_stride = 0;  ///< For a vector, bytes from x to y and from y to z.
    bool is_double = false;          ///< Otherwise they are floats. Masks are always 32-bit integers.

    /// A number or a vector in each of an array of `Item`.
    template <class Item, class Field>
    static Strided of(const Field* first) {
        constexpr bool wide = std::same_as<Field, Vec3d> || std::same_as<Field, double>;
        return {first, sizeof(Item), wide ? sizeof(double) : sizeof(float), wide};
    }
};

/// Rays with an array for each field.
struct RayArrays {
    std::size_t size = 0;
    Strided origins{}, directions{}, tmins{}, tmaxs{}, times{}, masks{};
    PreciseRay shared{};   ///< Gives the fields that have no array.
    bool in_world = true;  ///< Otherwise origins are relative to `Scene::origin`.

    RayArrays slice(std::size_t first, std::size_t count) const;
};

/// A view of rays. An array of `Ray` is traced where it lies; other layouts are read once on the way.
class Rays {
public:
    Rays(Span<const Ray> rays) : packed_(rays) {}
    Rays(Span<const PreciseRay> rays);
    Rays(const RayArrays& arrays) : arrays_(arrays) {}
    template <class Range>
        requires std::convertible_to<const Range&, Span<const Ray>>
    Rays(const Range& rays) : Rays(Span<const Ray>(rays)) {}
    template <class Range>
        requires std::convertible_to<const Range&, Span<const PreciseRay>>
    Rays(const Range& rays) : Rays(Span<const PreciseRay>(rays)) {}

    std::size_t size() const { return packed_.size() + arrays_.size; }

    /// One of the two is empty.
    Span<const Ray> packed() const { return packed_; }
    const RayArrays& arrays() const { return arrays_; }

private:
    Span<const Ray> packed_;
    RayArrays arrays_;
};

/// A view of probes. Plain positions get a probe's defaults; those in double precision are in the world.
class Probes {
public:
    Probes(Span<const Probe> probes);
    Probes(Span<const Vec3> positions);
    Probes(Span<const Vec3d> positions);
    /// The origins are the positions, and `tmaxs` the radii. Directions and `tmins` are not read.
    Probes(const RayArrays& arrays) : arrays_(arrays) {}
    template <class Range>
        requires std::convertible_to<const Range&, Span<const typename Range::value_type>>
    Probes(const Range& items) : Probes(Span<const typename Range::value_type>(items)) {}

    std::size_t size() const { return arrays_.size; }
    const RayArrays& arrays() const { return arrays_; }

private:
    RayArrays arrays_;
};

}  // namespace tetray
