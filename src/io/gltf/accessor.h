// Typed arrays in a file's buffers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/document.h"
#include "tetray/math.h"

namespace tetray::gltf {

/// The values are those of `componentType`.
enum class Component : std::uint16_t {
    int8 = 5120,
    uint8 = 5121,
    int16 = 5122,
    uint16 = 5123,
    uint32 = 5125,
    float32 = 5126,
};

/// Elements that a decoder made, tightly packed.
struct DecodedArray {
    Component component = Component::float32;
    std::size_t width = 1;  ///< Components in an element.
    std::string bytes;
};

/// Which elements to read, in ascending order. All of them, if absent.
using Selection = std::optional<Span<const std::uint32_t>>;

enum class RangeCheck : std::uint8_t { on, off };

/// Opening an accessor checks its layout against its buffers; only reading it takes memory.
class Accessor {
public:
    /// Opens the accessor that `reference` gives the index of. If given, it must have `count` elements.
    Accessor(const Document& document, const Json& reference, std::optional<std::size_t> count = {});

    /// Takes the elements from `array` instead. `reference` may be absent.
    Accessor(const Json& reference, DecodedArray array);

    std::size_t count() const { return count_; }
    std::size_t width() const { return width_; }

    /// `Element` is made of as many floats as the accessor must have components. NaN, and anything beyond
    /// `max_coordinate`, is an error unless `check` waives that.
    template <class Element>
    std::vector<Element> read(Selection selection = {}, RangeCheck check = RangeCheck::on) const {
        expect_width(sizeof(Element) / sizeof(float));
        std::vector<Element> elements(selected_count(selection));
        read_into(reinterpret_cast<float*>(elements.data()), selection, check);
        return elements;
    }

    /// Likewise, as `width` numbers for each element.
    std::vector<float> read_floats(std::size_t width, Selection selection = {}) const;

    /// Each element must be `width` unsigned integers.
    std::vector<std::uint32_t> read_integers(std::size_t width, Selection selection = {}) const;

private:
    void open_sparse(const Document& document, const Json& sparse);
    std::size_t selected_count(Selection selection) const { return selection ? selection->size() : count_; }
    void expect_width(std::size_t width) const;
    void check_range(Span<const float> numbers, Selection selection) const;

    void read_into(float* numbers, Selection selection, RangeCheck check) const;
    template <class Number>
    void convert(Selection selection, Number* numbers) const;

    Json reference_;
    Component component_ = Component::float32;
    std::size_t width_ = 1;
    std::size_t count_ = 0;
    bool is_normalized_ = false;

    std::string_view bytes_;  ///< If empty, the elements are zero.
    std::size_t stride_ = 0;
    std::shared_ptr<const std::string> owned_bytes_;

    Component sparse_index_component_ = Component::uint32;
    std::string_view sparse_indices_;
    std::string_view sparse_values_;
};

}  // namespace tetray::gltf
