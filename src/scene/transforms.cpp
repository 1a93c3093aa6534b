#include "scene/transforms.h"

#include <atomic>

#include "core/fail.h"

namespace tetray {
namespace {

bool lies_on_device(const Backend& backend, const void* data, std::size_t size) {
    return size != 0 && backend.is_device_only(data);
}

bool is_sound(const Transform& transform) {
    // Nearly all have modest entries and a clear determinant, and so an inverse well within range.
    const Vec3 x = transform.linear_row(0), y = transform.linear_row(1), z = transform.linear_row(2);
    const float squares = dot(x, x) + dot(y, y) + dot(z, z);
    if (squares < 1e4F && abs(dot(x, cross(y, z))) > 1e-6F + 1e-3F * squares)
        return is_in_range(transform.translation());
    return is_in_range(x) && is_in_range(y) && is_in_range(z) && InverseTransform(transform).is_usable();
}

bool mirrors(const Transform& a, const Transform& b) {
    return (determinant(linear_part(a)) < 0) != (determinant(linear_part(b)) < 0);
}

}  // namespace

GivenTransforms::GivenTransforms(const Backend& backend, Span<const Transform> given)
    : backend_(backend),
      is_on_device_(lies_on_device(backend, given.data(), given.size())),
      rounded_(given) {}

GivenTransforms::GivenTransforms(const Backend& backend, Span<const PreciseTransform> given)
    : backend_(backend), is_on_device_(lies_on_device(backend, given.data(), given.size())) {
    const std::size_t bytes = given.size() * (sizeof(Transform) + sizeof(Vec3));
    memory_ = is_on_device_ ? backend.allocate(bytes)
                            : std::make_shared_for_overwrite<float[]>(bytes / sizeof(float));
    auto* rounded = static_cast<Transform*>(memory_.get());
    const RoundTransforms stage{given.data(), rounded, reinterpret_cast<Vec3*>(rounded + given.size())};
    is_on_device_ ? backend.for_each(given.size(), stage) : backend.for_each_on_host(given.size(), stage);
    rounded_ = {rounded, given.size()};
    remainders_ = stage.remainders;
}

void GivenTransforms::check(const std::string& name, std::uint32_t keys) const {
    if (is_on_device_) return;
    const auto is_bad = [all = rounded_, keys](std::size_t i) {
        return !is_sound(all[i]) || (keys > 1 && i % keys != 0 && mirrors(all[i - 1], all[i]));
    };
    std::atomic<bool> has_bad = false;
    backend_.for_each_on_host(size(), [is_bad, &has_bad](std::size_t i) {
        if (is_bad(i)) has_bad = true;
    });
    if (!has_bad) return;
    std::size_t i = 0;
    while (!is_bad(i)) ++i;
    for (const Vec4& row : rounded_[i].rows) {
        for (const float value : {row.x, row.y, row.z, row.w}) {
            if (abs(value) <= max_coordinate) continue;
            fail("{}: transform {} holds {}, but must be finite and within {}", name, i, value,
                 max_coordinate);
        }
    }
    if (!is_sound(rounded_[i])) fail("{}: transform {} cannot be inverted; is a scale zero?", name, i);
    fail("{}: transform {} mirrors the key before it, so no motion leads from one to the other", name, i);
}

void Transforms::grow(std::size_t size) {
    rounded_.grow(size);
    if (remainders_.size() != 0) remainders_.grow(size);
}

void Transforms::write(IdRange range, const GivenTransforms& given, std::size_t first, std::uint32_t stride,
                       Ownership ownership) {
    if (given.is_precise()) remainders_.grow(rounded_.size());
    const auto fill = [&]<class T>(Column<T>& column, const T* source) {
        if (source != nullptr) source += first;
        if (given.is_on_device()) return column.write_from_device(range, source, stride, ownership);
        backend_.for_each_on_host(range.count, [source, stride, to = column.overwrite(range)](std::size_t i) {
            to[i] = source != nullptr ? source[i * stride] : T{};
        });
    };
    fill(rounded_, given.rounded_.data());
    if (remainders_.size() != 0) fill(remainders_, given.remainders_);
}

TransformsView Transforms::on_host(Vec3d scene_origin) {
    return {rounded_.on_host().data(), remainders_.size() != 0 ? remainders_.on_host().data() : nullptr,
            scene_origin};
}

TransformsView Transforms::on_device(Vec3d scene_origin) {
    return {rounded_.on_device(), remainders_.on_device(), scene_origin};
}

}  // namespace tetray
