#include "batches.h"

#include <fmt/ranges.h>

#include <thread>

#include "values.h"

namespace tetray::python {
namespace {

bool is_plain_number(nb::handle value) {
    return PyFloat_Check(value.ptr()) || PyLong_CheckExact(value.ptr());
}

/// Reads a tuple or list of three plain numbers, which is not worth making an array of.
bool read_plain_vector(nb::handle value, std::array<double, 3>& numbers) {
    if ((!PyTuple_CheckExact(value.ptr()) && !PyList_CheckExact(value.ptr())) || nb::len(value) != 3)
        return false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const nb::object item = value[axis];
        if (!is_plain_number(item) || !nb::try_cast(item, numbers[axis])) return false;
    }
    return true;
}

}  // namespace

Batch::Batch(const Device& device, nb::handle origins, nb::handle directions, nb::handle tmin,
             nb::handle tmax, Limits limits)
    : call(device) {
    add_vector(origins, "origins", arrays.origins, arrays.shared.origin);
    add_vector(directions, "directions", arrays.directions, arrays.shared.direction);
    add_number(tmin, "tmin", arrays.tmins, arrays.shared.tmin);
    add_number(tmax, "tmax", arrays.tmaxs, arrays.shared.tmax);
    finish(limits);
}

Batch::Batch(const Device& device, nb::handle points, nb::handle radius, Limits limits) : call(device) {
    add_vector(points, "points", arrays.origins, arrays.shared.origin);
    add_number(radius, "radius", arrays.tmaxs, arrays.shared.tmax);
    finish(limits);
}

template <class T>
void Batch::add_vector(nb::handle value, const char* name, Strided& strided, Vector3<T>& shared) {
    std::array<double, 3> numbers{};
    if (!read_plain_vector(value, numbers)) {
        Array array = call.strided(value, name, Number::real);
        const auto& view = array.view;
        if (view.ndim() == 1 && view.size() == 0)
            array = call.strided(array.source.attr("reshape")(0, 3), name, Number::real);
        if (view.ndim() == 0 || view.shape(view.ndim() - 1) != 3) array.refuse_shape("(..., 3)");
        if (view.ndim() > 1 || array.library.on_gpu)
            return add_column({std::move(array), &strided, Number::real, true});
        for (std::int64_t axis = 0; axis < 3; ++axis) {
            const std::int64_t at = axis * view.stride(0);
            numbers[axis] = array.is_double() ? static_cast<const double*>(view.data())[at]
                                              : static_cast<const float*>(view.data())[at];
        }
    }
    shared = {static_cast<T>(numbers[0]), static_cast<T>(numbers[1]), static_cast<T>(numbers[2])};
}

void Batch::add_number(nb::handle value, const char* name, Strided& strided, float& shared) {
    if (is_plain_number(value) && nb::try_cast(value, shared)) return;
    add_column({call.strided(value, name, Number::real), &strided, Number::real, false});
}

void Batch::add_column(Column column) {
    const std::size_t rank = column.array.view.ndim() - (column.is_vector ? 1 : 0);
    if (rank > shape.size()) shape.insert(shape.begin(), rank - shape.size(), 1);
    columns_.push_back(std::move(column));
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::size_t own = columns_.back().array.view.shape(axis);
        std::size_t& length = shape[shape.size() - rank + axis];
        if (length == 1) length = own;
        if (own == 1 || own == length) continue;
        std::vector<std::string> all;
        for (const Column& each : columns_)
            all.push_back(fmt::format("{} {}", each.array.name, to_text(each.array.shape())));
        wrong_value("these must broadcast against each other, apart from a vector's last axis: {}",
                    fmt::join(all, ", "));
    }
}

/// Fails if no one stride leads from each item to the next.
bool Batch::describe(const Column& column) const {
    const auto& view = column.array.view;
    const std::size_t rank = view.ndim() - (column.is_vector ? 1 : 0), missing = shape.size() - rank;
    std::int64_t step = 0, items = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; items *= static_cast<std::int64_t>(shape[axis])) {
        if (shape[axis] == 1) continue;
        const bool repeats = axis < missing || view.shape(axis - missing) == 1;
        const std::int64_t stride = repeats ? 0 : view.stride(axis - missing);
        if (items == 1) step = stride;
        if (stride != step * items) return false;
    }
    const auto bytes = static_cast<std::ptrdiff_t>(view.itemsize());
    *column.strided = {view.data(), step * bytes, column.is_vector ? view.stride(rank) * bytes : 0,
                       column.array.is_double()};
    return true;
}

void Batch::finish(Limits limits) {
    add_number(limits.time, "time", arrays.times, arrays.shared.time);
    if (PyLong_CheckExact(limits.mask.ptr())) {
        arrays.shared.mask = read_mask(limits.mask, "mask");
    } else {
        add_column({call.strided(limits.mask, "mask", Number::int32), &arrays.masks, Number::int32, false});
    }
    arrays.size = size_of(shape);
    for (Column& column : columns_) {
        if (arrays.size == 0 || describe(column)) continue;
        Shape whole = shape;
        if (column.is_vector) whole.push_back(3);
        Array& array = column.array;
        array =
            call.compact(array.library["spread"](array.source, to_tuple(whole)), array.name, column.number);
        describe(column);
    }
}

void in_slices(const Device& device, std::size_t size, std::size_t cost,
               const std::function<void(std::size_t, std::size_t)>& work) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::duration<double> aim(0.1);
    // The first slice is short in any scene, and the longest is bearable even where cheap rays turn into dear
    // ones.
    static const std::size_t threads = std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t least = (device.info().kind == DeviceKind::cuda ? 1 << 22 : threads << 14) / cost,
                      most = 16 * least;
    if (size <= least) return work(0, size);
    const auto progress = watch_progress();
    for (std::size_t first = 0, count = least; first < size;) {
        const auto start = Clock::now();
        count = std::min(count, size - first);
        work(first, count);
        first += count;
        const double fitting = static_cast<double>(count) * (aim / (Clock::now() - start));
        count = static_cast<std::size_t>(std::clamp<double>(fitting, least, most)) / least * least;
        progress(0);
    }
}

}  // namespace tetray::python
