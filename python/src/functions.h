// Functions whose errors name the argument, where nanobind's own would only print the signature.
#pragma once

#include <functional>

#include "values.h"

namespace tetray::python {

/// Collects what nanobind's `def` takes after the function.
class Signature {
public:
    /// `types` are those of all parameters, with that of `self` first in a method.
    Signature(bool is_method, std::vector<std::string> types);

    void add(const nb::arg& argument);
    void add(const nb::arg_v& argument);
    void add(nb::kw_only /*mark*/) { parts_.emplace_back("*"); }
    void add(const char* /*doc*/) {}

    const std::vector<std::string>& names() const { return names_; }
    std::string text(const char* name, std::string_view result) const;

private:
    std::vector<std::string> types_, names_, parts_;
};

template <class T>
std::string annotation_of(bool is_given) {
    if constexpr (std::is_void_v<T>) {
        return "None";
    } else if constexpr (std::derived_from<T, nb::object>) {
        return T::Name.text;
    } else {
        return Codec<T>::annotation(is_given);
    }
}

/// How one parameter of a function comes from Python. nanobind reads only `self`.
template <class Given, bool is_self>
struct Parameter {
    using Taken = Given;

    static std::string annotation() { return {}; }
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): Python holds it.
    static Given from(Given self, Name /*name*/) { return self; }
};

template <class Given>
struct Parameter<Given, false> {
    using Taken = nb::handle;
    using T = std::remove_cvref_t<Given>;

    static std::string annotation() { return annotation_of<T>(true); }
    static decltype(auto) from(nb::handle value, Name name) {
        if constexpr (std::derived_from<T, nb::object>) {
            return nb::borrow<T>(value);
        } else if constexpr (std::same_as<T, bool>) {
            if (!nb::isinstance<nb::bool_>(value)) refuse(value, name, "True or False");
            return read<bool>(value, name);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return read<T>(value, name);
        } else {
            return *const_cast<T*>(bound<T>(value, name));
        }
    }
};

/// Lets None through to the argument's reader.
template <class Extra>
auto with_none(const Extra& extra) {
    auto own = extra;
    if constexpr (std::derived_from<Extra, nb::arg>) static_cast<nb::arg&>(own).none();
    return own;
}

template <bool is_method, class Result, class... Given, std::size_t... i, class... Extras>
void define_reading(nb::handle scope, const char* name, const std::function<Result(Given...)>& function,
                    std::index_sequence<i...> /*indices*/, const Extras&... extras) {
    Signature signature(is_method, {Parameter<Given, (is_method && i == 0)>::annotation()...});
    (signature.add(extras), ...);
    const std::string text = signature.text(name, annotation_of<Result>(false));
    const auto call = [function, names = signature.names()](
                          typename Parameter<Given, (is_method&& i == 0)>::Taken... values) -> Result {
        return function(Parameter<Given, (is_method && i == 0)>::from(values, names[i])...);
    };
    using Mark = std::conditional_t<is_method, nb::is_method, std::nullptr_t>;
    nb::cpp_function_def(call, nb::scope(scope), nb::name(name), Mark{}, nb::sig(text.c_str()),
                         with_none(extras)...);
}

/// As `scope.def`. In a bare handle to a class, it defines a static method. The classes that the function
/// takes and gives must be bound already.
template <class Scope, class Function, class... Extras>
void define(const Scope& scope, const char* name, const Function& function, const Extras&... extras) {
    constexpr bool is_method = requires { typename Scope::Type; };
    [&]<class Result, class... Given>(const std::function<Result(Given...)>& typed) {
        define_reading<is_method>(scope, name, typed, std::index_sequence_for<Given...>{}, extras...);
    }(std::function{function});
}

template <class Define>
struct CheckedMethod : nb::def_visitor<CheckedMethod<Define>> {
    explicit CheckedMethod(Define own) : execute(own) {}

    Define execute;
};

/// `define` in a chain of calls: `type.def(checked(name, function, extras...))`.
template <class... Parts>
auto checked(const Parts&... parts) {
    return CheckedMethod([&](const auto& type) { define(type, parts...); });
}

}  // namespace tetray::python
