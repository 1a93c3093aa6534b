// Views of callers' rays and probes, and their way to the device.
#include "tetray/batches.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "scene/staged_rays.h"

namespace tetray {
namespace {

struct RayField {
    Strided RayArrays::* array;
    const char* name;
    int axes;
};

constexpr std::array<RayField, 6> ray_fields{{{&RayArrays::origins, "origins", 3},
                                              {&RayArrays::directions, "directions", 3},
                                              {&RayArrays::tmins, "tmins", 1},
                                              {&RayArrays::tmaxs, "tmaxs", 1},
                                              {&RayArrays::times, "times", 1},
                                              {&RayArrays::masks, "masks", 1}}};

/// One member of each item. It only computes addresses, so the items may lie on a device.
template <class Item, class Field>
Strided member(Span<const Item> items, Field Item::* field) {
    return items.empty() ? Strided{} : Strided::of<Item>(&(items.data()->*field));
}

}  // namespace

RayArrays RayArrays::slice(std::size_t first, std::size_t count) const {
    if (first > size || count > size - first)
        fail("a slice of {} rays from {} on does not fit in {}", count, first, size);
    RayArrays part = *this;
    part.size = count;
    for (const RayField& field : ray_fields) {
        Strided& array = part.*field.array;
        if (array.data != nullptr && count != 0)
            array.data =
                static_cast<const std::byte*>(array.data) + static_cast<std::ptrdiff_t>(first) * array.stride;
    }
    return part;
}

Rays::Rays(Span<const PreciseRay> rays)
    : arrays_{rays.size(),
              member(rays, &PreciseRay::origin),
              member(rays, &PreciseRay::direction),
              member(rays, &PreciseRay::tmin),
              member(rays, &PreciseRay::tmax),
              member(rays, &PreciseRay::time),
              member(rays, &PreciseRay::mask)} {}

Probes::Probes(Span<const Probe> probes)
    : arrays_{.size = probes.size(),
              .origins = member(probes, &Probe::position),
              .tmaxs = member(probes, &Probe::radius),
              .times = member(probes, &Probe::time),
              .masks = member(probes, &Probe::mask),
              .in_world = false} {}

Probes::Probes(Span<const Vec3> positions)
    : arrays_{.size = positions.size(), .origins = Strided::of<Vec3>(positions.data()), .in_world = false} {}

Probes::Probes(Span<const Vec3d> positions)
    : arrays_{.size = positions.size(), .origins = Strided::of<Vec3d>(positions.data())} {}

StagedRays::StagedRays(const SceneFrame& frame, const Rays& rays)
    : reader_{nullptr, rays.arrays(), rays.arrays().in_world ? frame.origin() : Vec3d{0, 0, 0}} {
    if (rays.size() > max_batch_size)
        fail("a query has {} inputs, but the limit is {}", rays.size(), max_batch_size);
    const Backend& backend = frame.device().backend();
    const auto stage = [&](Span<const std::byte> bytes) {
        return backend.is_host() ? bytes.data() : parts_.emplace_back(backend, bytes).span().data();
    };
    reader_.arrays.size = rays.size();
    if (!rays.packed().empty()) {
        reader_.packed = reinterpret_cast<const Ray*>(stage(std::as_bytes(rays.packed())));
        return;
    }

    // The bytes that each field spans. Fields of one array of structs overlap, and travel as one.
    struct Extent {
        const std::byte *begin = nullptr, *end = nullptr;
        Strided* array = nullptr;
    };
    std::array<Extent, ray_fields.size()> extents;
    std::size_t count = 0;
    for (const RayField& field : ray_fields) {
        Strided& array = reader_.arrays.*field.array;
        if (array.data == nullptr) continue;
        const std::ptrdiff_t width = array.is_double && field.array != &RayArrays::masks ? 8 : 4;
        const std::ptrdiff_t along = static_cast<std::ptrdiff_t>(rays.size() - 1) * array.stride,
                             across = (field.axes - 1) * array.axis_stride;
        if (((reinterpret_cast<std::intptr_t>(array.data) | array.stride | (across / 2)) & (width - 1)) != 0)
            fail("{}: the address and strides must be multiples of {} bytes", field.name, width);
        const auto* data = static_cast<const std::byte*>(array.data);
        const std::ptrdiff_t zero = 0;
        extents[count++] = {data + std::min(along, zero) + std::min(across, zero),
                            data + std::max(along, zero) + std::max(across, zero) + width, &array};
    }
    if (backend.is_host()) return;
    std::vector<Extent> sorted(extents.begin(), extents.begin() + count);
    std::ranges::sort(sorted, {}, &Extent::begin);
    for (std::size_t first = 0, last = 0; first < count; first = last) {
        // Starting at a multiple of 8 keeps doubles aligned, and stays within the same page.
        const std::byte* begin =
            sorted[first].begin - reinterpret_cast<std::uintptr_t>(sorted[first].begin) % 8;
        const std::byte* end = sorted[first].end;
        for (; last < count && sorted[last].begin < end; ++last) end = std::max(end, sorted[last].end);
        const std::byte* moved = stage({begin, end});
        for (std::size_t i = first; i < last; ++i)
            sorted[i].array->data = moved + (static_cast<const std::byte*>(sorted[i].array->data) - begin);
    }
}

}  // namespace tetray
