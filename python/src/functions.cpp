#include "functions.h"

#include <fmt/ranges.h>

namespace tetray::python {

Signature::Signature(bool is_method, std::vector<std::string> types) : types_(std::move(types)) {
    if (is_method) names_ = parts_ = {"self"};
}

void Signature::add(const nb::arg& argument) {
    parts_.push_back(
        fmt::format("{}: {}{}", argument.name_, types_.at(names_.size()), argument.none_ ? " | None" : ""));
    names_.emplace_back(argument.name_);
}

void Signature::add(const nb::arg_v& argument) {
    add(nb::arg(argument.name_).none(argument.value.is_none()));
    parts_.back() += fmt::format(
        " = {}", argument.signature_ != nullptr ? argument.signature_ : nb::repr(argument.value).c_str());
}

std::string Signature::text(const char* name, std::string_view result) const {
    return fmt::format("def {}({}) -> {}", name, fmt::join(parts_, ", "), result);
}

}  // namespace tetray::python
