// Plain C++ values from and to Python. A reader's error names the argument.
#pragma once

#include <concepts>
#include <filesystem>
#include <limits>
#include <optional>

#include "arrays.h"
#include "tetray/material.h"

namespace tetray::python {

using Name = const std::string&;

/// `annotation` names the Python type that `get` gives, or with `is_given` what `read` takes. What `get`
/// gives may refer to the value if there is an `owner`. This general form is for bound classes.
template <class T>
struct Codec;

template <class T>
T read(nb::handle value, Name name) {
    return Codec<T>::read(value, name);
}

template <class T>
nb::object get(const T& value, nb::handle owner = {}) {
    return Codec<T>::get(value, owner);
}

[[noreturn]] void refuse(nb::handle value, Name name, std::string_view expected);
/// None passes too.
void check_callable(nb::handle value, Name name);
std::string class_name(nb::handle type);
double read_real(nb::handle value, Name name);
std::int64_t read_integer(nb::handle value, Name name, std::int64_t low, std::int64_t high);
/// Takes both -1 and 0xFFFFFFFF.
std::uint32_t read_mask(nb::handle value, Name name);
void read_vector(nb::handle value, Name name, Span<double> numbers);
nb::list read_list(nb::handle value, Name name);
/// N elements, compact and on the host. None has none.
Array read_elements(nb::handle value, Name name, Element element);
std::size_t read_word(nb::handle value, Name name, Span<const char* const> words);
std::string literal_of(Span<const char* const> words);
/// The double with the fewest digits that rounds to it, so that 0.05 stays 0.05.
double widened(float value);

inline std::string array_annotation(bool is_given,
                                    const char* otherwise = "numpy.typing.NDArray[typing.Any]") {
    return is_given ? "tetray._arrays.ArrayLike" : otherwise;
}

/// The C++ side of an object of a bound class.
template <class T>
const T* bound(nb::handle value, Name name) {
    if (!nb::isinstance<T>(value)) refuse(value, name, "a tetray." + class_name(nb::type<T>()));
    return nb::cast<const T*>(value);
}

template <class T>
struct Codec {
    static std::string annotation(bool /*is_given*/) { return class_name(nb::type<T>()); }
    static nb::object get(const T& value, nb::handle owner) {
        return nb::cast(value, owner ? nb::rv_policy::reference_internal : nb::rv_policy::copy, owner);
    }
    static T read(nb::handle value, Name name) { return *bound<T>(value, name); }
};

template <std::floating_point T>
struct Codec<T> {
    static std::string annotation(bool /*is_given*/) { return "float"; }
    static nb::object get(T value, nb::handle /*owner*/) {
        return nb::float_(std::same_as<T, float> ? widened(value) : value);
    }
    static T read(nb::handle value, Name name) { return read_real(value, name); }
};

template <std::integral T>
struct Codec<T> {
    using Limits = std::numeric_limits<T>;

    static std::string annotation(bool /*is_given*/) { return std::same_as<T, bool> ? "bool" : "int"; }
    static nb::object get(T value, nb::handle /*owner*/) { return nb::cast(value); }
    static T read(nb::handle value, Name name) {
        if constexpr (std::same_as<T, bool>) return static_cast<bool>(nb::bool_(value));
        return read_integer(value, name, Limits::min(), std::min<std::uint64_t>(Limits::max(), INT64_MAX));
    }
};

/// The names of an enumeration's values, in order.
template <class T>
inline constexpr auto words_of = T::has_no_words;

template <class T>
    requires std::is_enum_v<T>
struct Codec<T> {
    static std::string annotation(bool /*is_given*/) { return literal_of(words_of<T>); }
    static nb::object get(T value, nb::handle /*owner*/) {
        return nb::str(words_of<T>[static_cast<int>(value)]);
    }
    static T read(nb::handle value, Name name) { return static_cast<T>(read_word(value, name, words_of<T>)); }
};

template <class T>
concept SmallVector = std::same_as<T, Vec3> || std::same_as<T, Vec3d> || std::same_as<T, Vec4>;

template <SmallVector T>
struct Codec<T> {
    static constexpr std::size_t size = element_of<T>.width;

    static std::string annotation(bool is_given) {
        return array_annotation(
            is_given, size == 3 ? "tuple[float, float, float]" : "tuple[float, float, float, float]");
    }
    static nb::object get(const T& value, nb::handle /*owner*/) {
        nb::list numbers;
        for (const auto number : std::bit_cast<std::array<decltype(T::x), size>>(value))
            numbers.append(python::get(number));
        return nb::tuple(numbers);
    }
    static T read(nb::handle value, Name name) {
        std::array<double, size> wide{};
        read_vector(value, name, wide);
        std::array<decltype(T::x), size> numbers{};
        std::ranges::copy(wide, numbers.begin());
        return std::bit_cast<T>(numbers);
    }
};

/// Declares a codec whose functions are in values.cpp.
#define TETRAY_CODEC(T)                                          \
    template <>                                                  \
    struct Codec<T> {                                            \
        static std::string annotation(bool is_given);            \
        static nb::object get(const T& value, nb::handle owner); \
        static T read(nb::handle value, Name name);              \
    }

TETRAY_CODEC(std::string);
TETRAY_CODEC(std::filesystem::path);
TETRAY_CODEC(Transform);
TETRAY_CODEC(std::vector<Transform>);
TETRAY_CODEC(Image);

#undef TETRAY_CODEC

template <class T>
struct Codec<std::optional<T>> {
    static std::string annotation(bool is_given) { return Codec<T>::annotation(is_given) + " | None"; }
    static nb::object get(const std::optional<T>& value, nb::handle owner) {
        return value ? python::get(*value, owner) : nb::none();
    }
    static std::optional<T> read(nb::handle value, Name name) {
        if (value.is_none()) return std::nullopt;
        return python::read<T>(value, name);
    }
};

/// Any sequence in, a tuple out.
template <class Range>
struct SequenceCodec {
    using T = Range::value_type;

    static std::string annotation(bool is_given) {
        const std::string item = Codec<T>::annotation(is_given);
        return is_given ? "collections.abc.Sequence[" + item + "]" : "tuple[" + item + ", ...]";
    }
    static nb::object get(const Range& values, nb::handle owner) {
        nb::list items;
        for (const T& value : values) items.append(python::get(value, owner));
        return nb::tuple(items);
    }
    static Range read(nb::handle value, Name name) {
        const nb::list items = read_list(value, name);
        Range values{};
        if constexpr (requires { values.resize(0); }) values.resize(items.size());
        if (values.size() != items.size())
            wrong_value("{} must have {} items, but has {}", name, values.size(), items.size());
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = python::read<T>(items[i], fmt::format("{}[{}]", name, i));
        return values;
    }
};

template <class T>
struct Codec<std::vector<T>> : SequenceCodec<std::vector<T>> {};

template <class T, std::size_t size>
struct Codec<std::array<T, size>> : SequenceCodec<std::array<T, size>> {};

template <class T>
    requires std::is_arithmetic_v<T> || SmallVector<T> || std::same_as<T, Vec2> ||
             std::same_as<T, std::array<std::uint32_t, 3>>
struct Codec<std::vector<T>> {
    static std::string annotation(bool is_given) {
        return array_annotation(is_given) + (is_given ? " | None" : "");
    }
    static nb::object get(const std::vector<T>& values, nb::handle owner) {
        return host_array<T>(values, owner);
    }
    static std::vector<T> read(nb::handle value, Name name) {
        const Array array = read_elements(value, name, element_of<T>);
        return {array.span<T>().begin(), array.span<T>().end()};
    }
};

/// The lower and the upper corner, moved by `origin`.
nb::object get_bounds(const Box& box, Vec3d origin);
/// A box, and the origin that it is measured from.
std::pair<Box, Vec3d> read_bounds(nb::handle value, Name name);

using Bounds = Any<"tuple[tuple[float, float, float], tuple[float, float, float]]">;

}  // namespace tetray::python
