#include "io/gltf/accessor.h"

#include <cstring>
#include <limits>
#include <type_traits>

namespace tetray::gltf {
namespace {

constexpr std::size_t max_stride = 252;

/// An accessor with no buffer view may claim this many elements that neither its sparse values nor another
/// accessor's count vouch for.
constexpr std::size_t max_unbacked_count = 1 << 20;

/// Calls `work` with a value of the component's type.
template <class Work>
auto with_type(Component component, const Work& work) {
    if (component == Component::int8) return work(std::int8_t{});
    if (component == Component::uint8) return work(std::uint8_t{});
    if (component == Component::int16) return work(std::int16_t{});
    if (component == Component::uint16) return work(std::uint16_t{});
    if (component == Component::uint32) return work(std::uint32_t{});
    return work(float{});
}

std::size_t size_of(Component component) {
    return with_type(component, [](auto value) { return sizeof value; });
}

bool is_unsigned(Component component) {
    return with_type(component, [](auto value) { return std::is_unsigned_v<decltype(value)>; });
}

Component read_component(const Json& type) {
    using enum Component;
    for (const Component component : {int8, uint8, int16, uint16, uint32, float32}) {
        if (type.integer() == static_cast<std::size_t>(component)) return component;
    }
    type.fail("has the unknown value {}", type.integer());
}

/// The bytes of `count` elements, at the `bufferView` and `byteOffset` of `place`.
std::string_view locate(const Document& document, const Json& place, std::size_t count, std::size_t stride,
                        std::size_t element_size) {
    const std::string_view view = document.buffer_view(place["bufferView"]);
    const std::size_t offset = place["byteOffset"].integer_or(0);
    const std::size_t size = count == 0 ? 0 : (count - 1) * stride + element_size;
    if (offset + size > view.size()) {
        place.fail("needs {} bytes for {} elements, but its buffer view has only {}", offset + size, count,
                   view.size());
    }
    return view.substr(offset, size);
}

template <class Stored, class Number>
void convert_element(const char* bytes, std::size_t width, bool is_normalized, Number* numbers) {
    for (std::size_t index = 0; index < width; ++index) {
        Stored stored;
        std::memcpy(&stored, bytes + index * sizeof stored, sizeof stored);
        numbers[index] = static_cast<Number>(+stored);
        if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
            constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());
            if (is_normalized) numbers[index] = max(numbers[index] / largest, -1.0F);
        }
    }
}

}  // namespace

Accessor::Accessor(const Document& document, const Json& reference, std::optional<std::size_t> count)
    : reference_(reference) {
    const Json accessor = reference.follow("accessors");
    component_ = read_component(accessor["componentType"]);
    width_ = accessor["type"].choice<std::size_t>(
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}});
    count_ = accessor["count"].integer();
    is_normalized_ = accessor["normalized"].flag();
    if (count && count_ != *count) reference.fail("has {} elements, but must have {}", count_, *count);

    const std::size_t element_size = width_ * size_of(component_);
    if (const Json sparse = accessor["sparse"]) open_sparse(document, sparse);
    if (const Json view = accessor["bufferView"]) {
        const Json stride = view.follow("bufferViews")["byteStride"];
        stride_ = stride.integer_or(0) == 0 ? element_size : stride.integer();
        if (stride_ < element_size || stride_ > max_stride) {
            stride.fail("is {}, but must be from {} to {}", stride_, element_size, max_stride);
        }
        bytes_ = locate(document, accessor, count_, stride_, element_size);
    } else if (!count && count_ > max_unbacked_count + sparse_values_.size() / element_size) {
        accessor.fail("claims {} elements, but with no buffer view the limit is {}", count_,
                      max_unbacked_count);
    }
}

Accessor::Accessor(const Json& reference, DecodedArray array)
    : reference_(reference),
      component_(array.component),
      width_(array.width),
      is_normalized_(reference && reference.follow("accessors")["normalized"].flag()),
      stride_(array.width * size_of(array.component)),
      owned_bytes_(std::make_shared<const std::string>(std::move(array.bytes))) {
    bytes_ = *owned_bytes_;
    count_ = bytes_.size() / stride_;
}

void Accessor::open_sparse(const Document& document, const Json& sparse) {
    const std::size_t count = sparse["count"].integer();
    const Json index_type = sparse["indices"]["componentType"];
    sparse_index_component_ = read_component(index_type);
    if (!is_unsigned(sparse_index_component_)) index_type.fail("must be an unsigned integer type");
    const std::size_t index_size = size_of(sparse_index_component_);
    const std::size_t element_size = width_ * size_of(component_);
    sparse_indices_ = locate(document, sparse["indices"], count, index_size, index_size);
    sparse_values_ = locate(document, sparse["values"], count, element_size, element_size);
}

void Accessor::expect_width(std::size_t width) const {
    if (width_ != width)
        reference_.fail("has {} components in each element, but must have {}", width_, width);
}

void Accessor::check_range(Span<const float> numbers, Selection selection) const {
    const auto bad = std::ranges::find_if(numbers, [](float x) { return !(abs(x) <= max_coordinate); });
    if (bad == numbers.end()) return;
    const std::size_t slot = (bad - numbers.begin()) / width_;
    const std::size_t element = selection ? (*selection)[slot] : slot;
    if (std::isnan(*bad)) reference_.fail("holds NaN in element {}", element);
    reference_.fail("holds {} in element {}, beyond the limit of {:g}", *bad, element, max_coordinate);
}

template <class Number>
void Accessor::convert(Selection selection, Number* numbers) const {
    with_type(component_, [&]<class Stored>(Stored) {
        const std::size_t dense_count = bytes_.empty() ? 0 : selected_count(selection);
        for (std::size_t slot = 0; slot < dense_count; ++slot) {
            const std::size_t element = selection ? (*selection)[slot] : slot;
            convert_element<Stored>(&bytes_[element * stride_], width_, is_normalized_,
                                    numbers + slot * width_);
        }
        const std::size_t index_size = size_of(sparse_index_component_);
        for (std::size_t entry = 0; entry < sparse_indices_.size() / index_size; ++entry) {
            std::uint32_t element = 0;
            std::memcpy(&element, &sparse_indices_[entry * index_size], index_size);
            if (element >= count_) {
                reference_.fail("has the sparse index {}, but only {} elements", element, count_);
            }
            std::size_t slot = element;
            if (selection) {
                slot = std::ranges::lower_bound(*selection, element) - selection->begin();
                if (slot == selection->size() || (*selection)[slot] != element) continue;
            }
            convert_element<Stored>(&sparse_values_[entry * width_ * sizeof(Stored)], width_, is_normalized_,
                                    numbers + slot * width_);
        }
    });
}

void Accessor::read_into(float* numbers, Selection selection, RangeCheck check) const {
    convert(selection, numbers);
    if (check == RangeCheck::on) check_range({numbers, selected_count(selection) * width_}, selection);
}

std::vector<float> Accessor::read_floats(std::size_t width, Selection selection) const {
    expect_width(width);
    std::vector<float> numbers(selected_count(selection) * width);
    read_into(numbers.data(), selection, RangeCheck::on);
    return numbers;
}

std::vector<std::uint32_t> Accessor::read_integers(std::size_t width, Selection selection) const {
    expect_width(width);
    if (!is_unsigned(component_)) reference_.fail("must hold unsigned integers");
    std::vector<std::uint32_t> integers(selected_count(selection) * width);
    convert(selection, integers.data());
    return integers;
}

}  // namespace tetray::gltf
