// What all files of the module share.
#pragma once

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tetray::python {

namespace nb = nanobind;
using namespace nb::literals;

template <std::size_t size>
struct Text {
    char characters[size];

    constexpr Text(const char (&text)[size]) { std::copy_n(text, size, characters); }
};

/// Any object, under the name that signatures give it. Its reader checks it, and so can name the argument.
template <Text name>
struct Any : nb::object {
    NB_OBJECT_DEFAULT(Any, object, name.characters, [](nb::handle /*value*/) { return true; })

    Any(nb::object value) : object(std::move(value)) {}
};

using ArrayLike = Any<"tetray._arrays.ArrayLike">;
using AnyArray = Any<"tetray._arrays.Array">;
using HostArray = Any<"numpy.typing.NDArray[typing.Any]">;
using Point = Any<"tuple[float, float, float]">;
using Path = Any<"str | os.PathLike[str]">;

template <class... Arguments>
[[noreturn]] void wrong_value(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw nb::value_error(fmt::format(format, std::forward<Arguments>(arguments)...).c_str());
}

template <class... Arguments>
[[noreturn]] void wrong_type(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    throw nb::type_error(fmt::format(format, std::forward<Arguments>(arguments)...).c_str());
}

// A type is bound before the records that hold it, and the functions that take or give it.
void bind_models(nb::module_& module);
void bind_query_results(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_copies(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_rendering(nb::module_& module);
void bind_cameras(nb::module_& module);
void bind_lidars(nb::module_& module);
void bind_scans(nb::module_& module);
void bind_scene_files(nb::module_& module);

}  // namespace tetray::python
