// Arrays of any library, into and out of a call.
#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "binding.h"
#include "tetray/device.h"
#include "threads.h"

namespace tetray::python {

using Shape = std::vector<std::size_t>;

std::size_t size_of(const Shape& shape);
nb::object to_tuple(const Shape& shape);
/// As Python prints it.
std::string to_text(const Shape& shape);

enum class Number : std::uint8_t {
    boolean,
    uint8,
    uint16,
    int16,
    int32,  ///< On the way in, unsigned ones too.
    int64,
    float32,
    float64,
    real,  ///< On the way in: float32 or float64, whichever keeps the values.
};

/// How a C++ type looks as a part of an array.
struct Element {
    Number number;
    std::size_t width = 0;  ///< Of a vector; 0 for a lone number.

    std::size_t bytes() const;
};

template <class T>
inline constexpr Element element_of = T::is_not_an_element;
template <>
inline constexpr Element element_of<float>{Number::float32};
template <>
inline constexpr Element element_of<double>{Number::float64};
template <>
inline constexpr Element element_of<std::uint8_t>{Number::uint8};
template <>
inline constexpr Element element_of<std::uint16_t>{Number::uint16};
/// Signed, so that `no_id` is -1.
template <>
inline constexpr Element element_of<std::uint32_t>{Number::int32};
template <>
inline constexpr Element element_of<std::size_t>{Number::int64};
template <>
inline constexpr Element element_of<Vec2>{Number::float32, 2};
template <class T>
inline constexpr Element element_of<Vector3<T>>{element_of<T>.number, 3};
template <>
inline constexpr Element element_of<Vec4>{Number::float32, 4};
template <class T, std::size_t size>
inline constexpr Element element_of<std::array<T, size>>{element_of<T>.number, size};

template <class Item, class Member>
std::size_t offset_of(Member Item::* member) {
    const Item sample{};
    return reinterpret_cast<const std::byte*>(&(sample.*member)) -
           reinterpret_cast<const std::byte*>(&sample);
}

/// One of the classes in _arrays.py.
struct Library {
    nb::object object;  ///< Null for NumPy, whose calls need not go through Python.
    bool on_gpu = false;

    nb::object operator[](const char* member) const;

    /// Float64 positions with `offset` added, or `positions` themselves if that is zero.
    nb::object shifted(nb::object positions, Vec3d offset) const;
};

/// An argument.
struct Array {
    std::string_view name;
    nb::object source;
    Library library;
    nb::ndarray<nb::ro> view;

    Shape shape() const { return {view.shape_ptr(), view.shape_ptr() + view.ndim()}; }
    bool is_double() const { return view.itemsize() == sizeof(double); }

    /// It must be compact.
    template <class T>
    Span<const T> span() const {
        return {static_cast<const T*>(view.data()), view.nbytes() / sizeof(T)};
    }

    [[noreturn]] void refuse_shape(std::string_view expected) const;
};

/// Results: C++ structs side by side, which Python sees field by field.
struct Block {
    Shape shape;
    std::size_t item_bytes = 0;
    Library library;
    void* data = nullptr;
    nb::object owner;   ///< Keeps `data`.
    nb::object native;  ///< If the library allocated `data`: its array.

    /// Takes a compact array whose last axis runs through each item.
    static Block of(const Array& array);

    template <class T>
    Span<T> span() const {
        return {static_cast<T*>(data), size_of(shape)};
    }

    /// A view, where the library has views.
    nb::object field(Element element, std::size_t offset = 0) const;

    template <class Item, class Member>
    nb::object field(Member Item::* member) const {
        return field(element_of<Member>, offset_of(member));
    }
};

/// A read-only NumPy view of compact host memory that `owner` keeps. Without an owner it is a copy.
nb::object host_array(const void* data, Shape shape, Element element, nb::handle owner);

template <class T>
nb::object host_array(Span<const T> items, nb::handle owner = {}) {
    return host_array(items.data(), {items.size()}, element_of<T>, owner);
}

/// Reads one call's arrays, and makes its results in their library and their kind of memory. The first array
/// on a GPU decides that, and the stream.
class Call {
public:
    /// For host code: arrays on a GPU are downloaded.
    Call() = default;
    explicit Call(const Device& device) : device_(&device), downloads_(false) {}
    /// For arrays that stay where they are. It cannot allocate.
    static Call on_any_device() {
        Call call;
        call.downloads_ = false;
        return call;
    }

    /// With any strides. `name` must outlive the array.
    Array strided(nb::handle value, std::string_view name, Number number);
    Array compact(nb::handle value, std::string_view name, Number number);
    /// Compact 3 x 4 matrices, from those or from 4 x 4 ones.
    Array matrices(nb::handle value, std::string_view name, Number number);

    /// A compact copy with this type.
    Array converted(const Array& array, Number number);

    /// As if an array of this library was read.
    void follow(const Library& library, std::string_view name);
    /// As if this array was read, unless it is None.
    void follow(nb::handle like);

    bool on_gpu() const { return library_.on_gpu; }

    Block allocate(Shape shape, std::size_t item_bytes) const;

    /// Calls `work` without the GIL, on the caller's stream.
    template <class Work>
    auto run(const Work& work) const {
        const Unlocked unlocked;
        std::optional<UseStream> stream;
        if (on_gpu()) stream.emplace(reinterpret_cast<void*>(stream_));  // NOLINT(performance-no-int-to-ptr)
        return work();
    }

private:
    Array open(nb::handle value, std::string_view name);
    Array read(const Array& array, Number number, bool needs_compact);

    const Device* device_ = nullptr;
    bool downloads_ = true;
    Library library_;
    std::uintptr_t stream_ = 0;
};

}  // namespace tetray::python
