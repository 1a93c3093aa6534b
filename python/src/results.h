// Python classes over blocks of C++ structs.
#pragma once

#include "functions.h"
#include "pickling.h"

namespace tetray::python {

/// `Held` has a `block` of `Item`.
template <class Held, class Item>
class ResultClass : public nb::class_<Held> {
public:
    ResultClass(nb::module_& module, const char* name, const char* doc)
        : nb::class_<Held>(module, name, doc, nb::is_final()) {
        this->def_prop_ro(
            "shape", [](const Held& held)->Any<"tuple[int, ...]"> { return to_tuple(held.block.shape); },
            "That of the batch. A vector's field has one more axis.");
        this->def("__len__", [name](const Held& held) {
            if (held.block.shape.empty()) wrong_type("the {} of a lone item have no length", name);
            return held.block.shape.front();
        });
        this->def("__repr__", [name](const Held& held) {
            return fmt::format("<{} of shape {} on the {}>", name, to_text(held.block.shape),
                               held.block.library.on_gpu ? "GPU" : "host");
        });
    }

    /// It pickles as its block and these other members.
    template <auto... members>
    ResultClass& pickled() {
        define_pickling<&Held::block, members...>(*this, [](const Held& held) {
            if (held.block.item_bytes != sizeof(Item))
                wrong_value("the pickle has items of {} bytes, but this version of Tetray has {}",
                            held.block.item_bytes, sizeof(Item));
        });
        return *this;
    }

    ResultClass& field(const char* name, Element element, std::size_t offset, const char* doc) {
        this->def_prop_ro(
            name,
            [element, offset](const Held& held) -> AnyArray { return held.block.field(element, offset); },
            doc);
        return *this;
    }

    template <class Member>
    ResultClass& field(const char* name, Member Item::* member, const char* doc) {
        return field(name, element_of<Member>, offset_of(member), doc);
    }
};

}  // namespace tetray::python
