// Results pickle as their members.
#pragma once

#include "values.h"

namespace tetray::python {

/// A compact int32 array in any library and memory, aligned for a block of any item.
inline Array read_block_words(nb::handle value, std::string_view name) {
    Call call = Call::on_any_device();
    Array array = call.compact(value, name, Number::int32);
    if (reinterpret_cast<std::uintptr_t>(array.view.data()) % alignof(double) == 0) return array;
    return call.converted(array, Number::int32);
}

/// Whole items, as int32 in the block's own library.
template <>
struct Codec<Block> {
    static nb::object get(const Block& block, nb::handle /*owner*/) {
        return block.field({Number::int32, block.item_bytes / sizeof(std::int32_t)});
    }
    static Block read(nb::handle value, Name /*name*/) {
        const Array array = read_block_words(value, "a pickled block");
        if (array.view.ndim() == 0) array.refuse_shape("(..., words)");
        return Block::of(array);
    }
};

/// None stands for a null object.
template <>
struct Codec<nb::object> {
    static nb::object get(const nb::object& value, nb::handle /*owner*/) {
        return value ? value : nb::none();
    }
    static nb::object read(nb::handle value, Name /*name*/) {
        return value.is_none() ? nb::object() : nb::borrow(value);
    }
};

/// Lets a class pickle as these members. `check` may refuse what was read.
template <auto... members, class Held>
void define_pickling(nb::class_<Held>& type, std::type_identity_t<void (*)(const Held&)> check = nullptr) {
    using State = Any<"tuple[typing.Any, ...]">;
    type.def("__reduce__", [](nb::pointer_and_handle<Held> self) -> State {
        return nb::make_tuple(nb::module_::import_("copyreg").attr("__newobj__"),
                              nb::make_tuple(self.h.type()),
                              nb::make_tuple(get(self.p->*members, self.h)...));
    });
    type.def("__setstate__", [check](Held* self, const State& state) {
        Held held;
        std::size_t next = 0;
        const auto restore = [&]<class Member>(Member& member) {
            member = read<Member>(nb::object(state[next++]), "state");
        };
        (restore(held.*members), ...);
        if (check != nullptr) check(held);
        new (self) Held(std::move(held));
    });
}

}  // namespace tetray::python
