// Checks C's pointers, and turns its values into C++'s and back.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "c/guard.h"
#include "c/twins.h"

namespace tetray::c {

template <class T>
T& need(T* pointer, const char* name) {
    if (pointer == nullptr) refuse(TETRAY_ERROR_ARGUMENT, "{} is null", name);
    return *pointer;
}

inline const char* need_text(const char* text, const char* name) {
    return &need(text, name);
}

/// The same memory as an array of `T`. It is not read, since it may lie on a device.
template <class T, class C>
auto view_as(C* data, std::size_t count, const char* name) {
    using Item = std::conditional_t<std::is_const_v<C>, const T, T>;
    if (count == 0) return Span<Item>();
    if (data == nullptr) refuse(TETRAY_ERROR_ARGUMENT, "{} is null, but must hold {} items", name, count);
    if (std::bit_cast<std::uintptr_t>(data) % alignof(T) != 0)
        refuse(TETRAY_ERROR_ARGUMENT, "{} is not aligned to {} bytes", name, alignof(T));
    if (count > PTRDIFF_MAX / sizeof(T))
        refuse(TETRAY_ERROR_ARGUMENT, "{} is said to hold {} items, which no memory can", name, count);
    return Span<Item>(reinterpret_cast<Item*>(data), count);
}

/// A struct whose twin is laid out otherwise, and which pairs their fields.
template <class C>
concept Paired = requires { Twin<C>::is_paired; };

template <class C>
    requires(!Paired<std::remove_const_t<C>>)
auto view(C* data, std::size_t count, const char* name) {
    return view_as<typename Twin<std::remove_const_t<C>>::Cpp>(data, count, name);
}

/// Empty for a null pointer.
template <class C>
auto view_if_given(C* data, std::size_t count, const char* name) {
    return view(data, data != nullptr ? count : 0, name);
}

template <class Item>
auto to_vector(Span<const Item> items) {
    return std::vector<Item>(items.begin(), items.end());
}

/// A caller that gives a reserved field was compiled for a later version, or did not initialise its struct.
template <class C>
void check_reserved(const C& c, const char* name) {
    if constexpr (requires { c.reserved; }) {
        if (std::ranges::any_of(c.reserved, std::identity())) {
            refuse(TETRAY_ERROR_ARGUMENT,
                   "the reserved part of a {} is not zero: it was not initialised, or needs a later version",
                   name);
        }
    }
}

template <class C>
Twin<C>::Cpp to_cpp(const C& c);

template <class C>
C to_c(const typename Twin<C>::Cpp& cpp);

template <class C>
auto to_cpp(const C* items, std::size_t count, const char* name) {
    const Span<const C> given = view_as<C>(items, count, name);
    std::vector<typename Twin<C>::Cpp> all(count);
    std::ranges::transform(given, all.begin(), [](const C& item) { return to_cpp(item); });
    return all;
}

/// The two ways along which `Twin::pair` carries fields: plain ones, optional ones and arrays.
struct ToCpp {
    void operator()(const auto& c, auto& cpp) const { cpp = to_cpp(c); }
    void optional(bool has, const auto& c, auto& cpp) const {
        cpp = has ? std::optional(to_cpp(c)) : std::nullopt;
    }
    void array(const auto* data, std::size_t count, auto& cpp, const char* name) const {
        cpp = to_cpp(data, count, name);
    }
};

struct ToC {
    template <class C>
    void operator()(C& c, const auto& cpp) const {
        c = to_c<C>(cpp);
    }
    /// An absent value leaves C its defaults to start from.
    template <class T>
    void optional(bool& has, auto& c, const std::optional<T>& cpp) const {
        has = cpp.has_value();
        (*this)(c, cpp.value_or(T()));
    }
    /// C points into the C++ array.
    template <class C, class Array>
    void array(const C*& data, std::size_t& count, const Array& cpp, const char* /*name*/ = nullptr) const {
        static_assert(!Paired<C> && std::is_same_v<typename Twin<C>::Cpp, typename Array::value_type>);
        data = cpp.empty() ? nullptr : reinterpret_cast<const C*>(cpp.data());
        count = cpp.size();
    }
};

template <class C>
Twin<C>::Cpp to_cpp(const C& c) {
    using Cpp = Twin<C>::Cpp;
    if constexpr (std::is_enum_v<C>) {
        const int value = std::bit_cast<int>(c);
        if (value < 0 || value > Twin<C>::last)
            refuse(TETRAY_ERROR_ARGUMENT, "a {} is {}, but must be from 0 to {}", Twin<C>::name, value,
                   Twin<C>::last);
        return static_cast<Cpp>(value);
    } else if constexpr (Paired<C>) {
        check_reserved(c, Twin<C>::name);
        Cpp cpp;
        Twin<C>::pair(ToCpp(), c, cpp);
        return cpp;
    } else {
        return std::bit_cast<Cpp>(c);
    }
}

template <class C>
C to_c(const typename Twin<C>::Cpp& cpp) {
    if constexpr (std::is_enum_v<C>) {
        return static_cast<C>(cpp);
    } else if constexpr (Paired<C>) {
        C c{};
        Twin<C>::pair(ToC(), c, cpp);
        return c;
    } else {
        return std::bit_cast<C>(cpp);
    }
}

/// Null means the defaults.
template <class C>
Twin<C>::Cpp options_of(const C* options) {
    return options != nullptr ? to_cpp(*options) : typename Twin<C>::Cpp();
}

template <class C>
C defaults() {
    return to_c<C>(typename Twin<C>::Cpp());
}

/// Makes a C++ `make_room` of C's.
template <class C>
auto room_from(C* (*make_room)(void*, std::size_t), void* user) {
    need(make_room, "make_room");
    return [=](std::size_t count) {
        C* room = make_room(user, count);
        if (room == nullptr && count != 0)
            refuse(TETRAY_ERROR_MEMORY, "make_room gave no room for {} items", count);
        return view(room, count, "what make_room gave");
    };
}

}  // namespace tetray::c
