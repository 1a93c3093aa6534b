#pragma once

#include <fmt/ranges.h>

#include "scenes.h"

namespace tetray::python {

/// Python's `Copies`.
struct HeldCopies {
    Copies copies;
    nb::object owner;

    HeldScene& scene() const { return nb::cast<HeldScene&>(owner); }

    /// Calls `work(copies)` without the GIL.
    template <class Work>
    auto run(const Work& work, const Call& call = {}) const {
        scene().settle();
        Copies own = copies;
        return call.run([&] { return std::invoke(work, own); });
    }

    /// The same for work that may bake.
    template <class Work>
    auto run_long(const Work& work) const {
        scene().settle();
        return interruptibly(
            [work, held = copies] {
                Copies own = held;
                return std::invoke(work, own);
            },
            {}, &scene().commit);
    }

    Asset asset() const { return run(&Copies::asset); }

    /// The keys in an array of (copies, ...) or (copies, keys, ...). A lone copy needs no first axis.
    std::uint32_t keys_in(const Array& array, const Shape& each) const {
        const Shape shape = array.shape();
        const std::size_t extra = shape.size() - each.size();
        const bool fits = extra <= 2 && std::equal(each.begin(), each.end(), shape.begin() + extra) &&
                          (extra == 0 ? 1 : shape[0]) == copies.size();
        if (!fits)
            array.refuse_shape(
                fmt::format("({0}, {1}) or ({0}, keys, {1})", copies.size(), fmt::join(each, ", ")));
        return extra == 2 ? std::min<std::size_t>(shape[1], UINT32_MAX) : 1;
    }

    /// One value for each copy, or one for all.
    Array values(Call& call, nb::handle value, const char* name, Number number) const {
        Array array = call.compact(value, name, number);
        if (array.view.ndim() > 1 || (array.view.size() != 1 && array.view.size() != copies.size()))
            array.refuse_shape(fmt::format("({},) or ()", copies.size()));
        return array;
    }
};

}  // namespace tetray::python
