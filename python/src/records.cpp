#include "records.h"

#include <fmt/ranges.h>

namespace tetray::python {
namespace {

bool is_array(nb::handle value) {
    return nb::isinstance(value, nb::module_::import_("numpy").attr("ndarray"));
}

bool are_equal(nb::handle a, nb::handle b) {
    if (is_array(a) || is_array(b))
        return nb::cast<bool>(nb::module_::import_("numpy").attr("array_equal")(a, b));
    if (!nb::isinstance<nb::tuple>(a) || !nb::isinstance<nb::tuple>(b)) return a.equal(b);
    if (nb::len(a) != nb::len(b)) return false;
    for (std::size_t i = 0; i < nb::len(a); ++i) {
        if (!are_equal(a[i], b[i])) return false;
    }
    return true;
}

/// A repr that stays short.
std::string summary(nb::handle value) {
    constexpr std::size_t most_items = 4;
    if (is_array(value))
        return fmt::format("<{} {}>", nb::str(nb::getattr(value, "dtype")).c_str(),
                           nb::repr(value.attr("shape")).c_str());
    if (!nb::isinstance<nb::tuple>(value)) return nb::repr(value).c_str();
    if (nb::len(value) > most_items) return fmt::format("<{} items>", nb::len(value));
    std::vector<std::string> items;
    for (const nb::handle item : value) items.push_back(summary(item));
    return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
}

struct RecordType {
    nb::handle type;
    std::vector<Field> fields;
    std::size_t required, positional;
    void (*construct)(void* place, const void* original);

    /// Anything that is not a finished record of this type is an error.
    const void* contents(nb::handle record) const {
        if (!record.type().is(type) || !nb::inst_ready(record))
            refuse(record, "self", "a " + class_name(type));
        return nb::inst_ptr<void>(record);
    }

    nb::object get(nb::handle record, const Field& field) const {
        return field.get(contents(record), record);
    }

    void fill(nb::handle record, const void* original, const nb::dict& values) const {
        for (const auto [key, value] : values) {
            const std::string name = nb::str(key).c_str();
            if (std::ranges::find(fields, name, &Field::name) != fields.end()) continue;
            std::vector<const char*> names(fields.size());
            std::ranges::transform(fields, names.begin(), &Field::name);
            wrong_type("{} has no field '{}', only: {}", class_name(type), name, fmt::join(names, ", "));
        }
        construct(nb::inst_ptr<void>(record), original);
        nb::inst_mark_ready(record);
        for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
            if (!values.contains(field->name)) continue;
            field->set(nb::inst_ptr<void>(record), values[field->name],
                       class_name(type) + ": " + field->name);
        }
    }

    void initialize(nb::handle record, const nb::args& arguments, const nb::kwargs& keywords) const {
        if (!record.type().is(type) || nb::inst_ready(record))
            wrong_type("a {} cannot be changed; use replace", class_name(type));
        if (arguments.size() > positional)
            wrong_type("{} takes {} arguments without a keyword, but got {}", class_name(type), positional,
                       arguments.size());
        for (std::size_t i = 0; i < positional; ++i) {
            const char* name = fields[i].name;
            if (i < arguments.size() && keywords.contains(name))
                wrong_type("{} got {} twice", class_name(type), name);
            if (i < arguments.size()) keywords[name] = arguments[i];
            if (i < required && !keywords.contains(name)) wrong_type("{} needs {}", class_name(type), name);
        }
        fill(record, nullptr, keywords);
    }

    nb::object make(const void* original, const nb::dict& values) const {
        nb::object record = nb::inst_alloc(type);
        fill(record, original, values);
        return record;
    }

    /// The fields that are required or differ from the default.
    nb::dict arguments_of(nb::handle record) const {
        const nb::object plain = make(nullptr, {});
        nb::dict arguments;
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const nb::object value = get(record, fields[i]);
            if (i < required || !are_equal(value, get(plain, fields[i]))) arguments[fields[i].name] = value;
        }
        return arguments;
    }

    std::string describe(nb::handle record) const {
        std::vector<std::string> parts;
        for (const auto [name, value] : arguments_of(record))
            parts.push_back(fmt::format("{}={}", nb::str(name).c_str(), summary(value)));
        return fmt::format("{}({})", class_name(type), fmt::join(parts, ", "));
    }

    /// Those of `replace` are all keywords, and have no default to show.
    std::string parameters(bool of_replace) const {
        const nb::object plain = make(nullptr, {});
        std::string text = "self";
        for (std::size_t i = 0; i < fields.size(); ++i) {
            if (i == (of_replace ? 0 : positional)) text += ", *";
            text += fmt::format(", {}: {}", fields[i].name, fields[i].given_type);
            if (i < required && !of_replace) continue;
            const std::string value = summary(get(plain, fields[i]));
            const bool is_literal = value.find('<') == std::string::npos &&
                                    value.find("()") == std::string::npos &&
                                    value.find("inf") == std::string::npos;
            text += " = " + (is_literal && !of_replace ? value : "...");
        }
        return text;
    }
};

}  // namespace

void define_record(nb::handle type, std::vector<Field> fields, std::size_t required, std::size_t positional,
                   void (*construct)(void* place, const void* original)) {
    // It lasts as long as the module, which is never unloaded.
    const auto* own = new RecordType{type, std::move(fields), required, positional, construct};
    const auto method = [&](const char* name, const std::string& signature, auto function,
                            const auto&... extras) {
        nb::cpp_function_def(function, nb::scope(type), nb::name(name), nb::is_method(),
                             nb::sig(fmt::format("def {}{}", name, signature).c_str()), extras...);
    };
    method("__init__", "(" + own->parameters(false) + ") -> None",
           [own](nb::handle self, const nb::args& arguments, const nb::kwargs& keywords) {
               own->initialize(self, arguments, keywords);
           });
    for (const char* name : {"replace", "__replace__"}) {
        method(
            name, fmt::format("({}) -> {}", own->parameters(true), class_name(type)),
            [own](nb::handle self, const nb::kwargs& changes) {
                return own->make(own->contents(self), changes);
            },
            "A copy with these fields changed.");
    }
    method("__repr__", "(self) -> str", [own](nb::handle self) { return own->describe(self); });
    method(
        "__eq__", "(self, other: object, /) -> bool",
        [own](nb::handle self, nb::handle other) {
            const auto is_same = [&](const Field& field) {
                return are_equal(own->get(self, field), own->get(other, field));
            };
            return other.type().is(own->type) && std::ranges::all_of(own->fields, is_same);
        },
        "other"_a.none());
    method("__reduce__", "(self) -> tuple[typing.Any, ...]", [own](nb::handle self) {
        return nb::make_tuple(
            nb::module_::import_("functools").attr("partial")(own->type, **own->arguments_of(self)),
            nb::tuple());
    });
    method("__hash__", "(self) -> int",
           [own](nb::handle self) { return nb::hash(nb::cast(own->describe(self))); });

    const nb::object property = nb::module_::import_("builtins").attr("property");
    for (const Field& field : own->fields) {
        const auto get = [own, &field](nb::handle self) { return own->get(self, field); };
        const std::string signature = fmt::format("def {}(self) -> {}", field.name, field.type);
        type.attr(field.name) = property(nb::cpp_function(get, nb::name(field.name), nb::is_method(),
                                                          nb::sig(signature.c_str()), field.doc),
                                         "doc"_a = field.doc);
    }
}

}  // namespace tetray::python
