// The images that cameras and lidars give.
#pragma once

#include "pickling.h"

namespace tetray::python {

/// The images of one call, by `Channel`. One that was not asked for is null.
template <class Channel>
struct Images {
    Shape shape;
    std::array<nb::object, words_of<Channel>.size()> arrays;
};

/// Points the `spans`, one for each `Channel` in order, at room for those that `channels` names, and calls
/// `fill(call)`.
template <class Channel, class Fill, class... Items>
Images<Channel> make_images(const Device& device, const Shape& shape, nb::handle channels, nb::handle like,
                            const Fill& fill, Span<Items>&... spans) {
    static_assert(sizeof...(Items) == words_of<Channel>.size());
    const auto wanted = read<std::vector<Channel>>(channels, "channels");
    Call call(device);
    call.follow(like);
    std::vector<Block> blocks;
    const auto make_room = [&]<class Item>(Span<Item>& span) {
        const bool is_wanted = std::ranges::count(wanted, static_cast<Channel>(blocks.size())) != 0;
        blocks.push_back(is_wanted ? call.allocate(shape, sizeof(Item)) : Block{});
        if (is_wanted) span = blocks.back().span<Item>();
    };
    (make_room(spans), ...);
    fill(call);
    // Only now, since a library without views copies.
    Images<Channel> images{shape};
    constexpr std::array elements{element_of<Items>...};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].owner) images.arrays[i] = blocks[i].field(elements[i]);
    }
    return images;
}

template <class Channel>
void bind_images(nb::module_& module, const char* name, const char* doc,
                 std::array<const char*, words_of<Channel>.size()> docs) {
    using Own = Images<Channel>;
    nb::class_<Own> type(module, name, doc, nb::is_final());
    define_pickling<&Own::shape, &Own::arrays>(type);
    for (std::size_t i = 0; i < docs.size(); ++i) {
        const auto get_channel = [i](const Own& images) -> AnyArray {
            if (images.arrays[i]) return images.arrays[i];
            throw nb::attribute_error(
                fmt::format("'{}' was not among the channels that were asked for", words_of<Channel>[i])
                    .c_str());
        };
        type.def_prop_ro(words_of<Channel>[i], get_channel, docs[i]);
    }
    type.def_prop_ro(
        "shape", [](const Own& images)->Any<"tuple[int, ...]"> { return to_tuple(images.shape); },
        "That of a channel of numbers.");
    type.def("__repr__", [name](const Own& images) {
        std::string text = fmt::format("<{} of shape {}:", name, to_text(images.shape));
        for (std::size_t i = 0; i < images.arrays.size(); ++i)
            text += images.arrays[i] ? fmt::format(" {}", words_of<Channel>[i]) : "";
        return text + ">";
    });
}

}  // namespace tetray::python
