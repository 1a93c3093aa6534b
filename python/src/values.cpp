#include "values.h"

#include <fmt/ranges.h>

#include <charconv>

#include "io/parts/origin.h"

namespace tetray::python {

void refuse(nb::handle value, Name name, std::string_view expected) {
    wrong_type("{} must be {}, not {}", name, expected, class_name(value.type()));
}

void check_callable(nb::handle value, Name name) {
    if (!value.is_none() && !nb::isinstance<nb::callable>(value)) refuse(value, name, "a function");
}

std::string class_name(nb::handle type) {
    return nb::cast<std::string>(type.attr("__name__"));
}

double read_real(nb::handle value, Name name) {
    double number = 0;
    if (!nb::try_cast(value, number)) refuse(value, name, "a number");
    return number;
}

std::int64_t read_integer(nb::handle value, Name name, std::int64_t low, std::int64_t high) {
    const nb::object index = nb::steal(PyNumber_Index(value.ptr()));
    if (!index) {
        PyErr_Clear();
        refuse(value, name, "an integer");
    }
    std::int64_t number = 0;
    if (!nb::try_cast(index, number) || number < low || number > high)
        wrong_value("{} is {}, but must be from {} to {}", name, nb::str(index).c_str(), low, high);
    return number;
}

std::uint32_t read_mask(nb::handle value, Name name) {
    return read_integer(value, name, INT32_MIN, UINT32_MAX);
}

void read_vector(nb::handle value, Name name, Span<double> numbers) {
    const Array array = Call().compact(value, name, Number::float64);
    if (array.shape() != Shape{numbers.size()}) array.refuse_shape(to_text({numbers.size()}));
    std::ranges::copy(array.span<double>(), numbers.begin());
}

nb::list read_list(nb::handle value, Name name) {
    if (nb::isinstance<nb::str>(value) || !nb::isinstance<nb::iterable>(value))
        refuse(value, name, "a sequence");
    return nb::list(value);
}

Array read_elements(nb::handle value, Name name, Element element) {
    Array array = Call().compact(value.is_none() ? nb::list() : nb::borrow(value), name, element.number);
    const Shape shape = array.shape();
    const bool is_right =
        element.width == 0 ? shape.size() == 1 : shape.size() == 2 && shape[1] == element.width;
    if (!is_right && shape != Shape{0})
        array.refuse_shape(element.width == 0 ? "(N,)" : fmt::format("(N, {})", element.width));
    return array;
}

std::size_t read_word(nb::handle value, Name name, Span<const char* const> words) {
    const auto found = std::ranges::find(words, read<std::string>(value, name));
    if (found == words.end())
        wrong_value("{} is {}, but must be one of '{}'", name, nb::repr(value).c_str(),
                    fmt::join(words, "', '"));
    return found - words.begin();
}

std::string literal_of(Span<const char* const> words) {
    return fmt::format("typing.Literal['{}']", fmt::join(words, "', '"));
}

double widened(float value) {
    const std::string text = fmt::format("{}", value);
    double wide = value;
    std::from_chars(text.data(), text.data() + text.size(), wide);
    return wide;
}

std::string Codec<std::string>::annotation(bool /*is_given*/) {
    return "str";
}

nb::object Codec<std::string>::get(const std::string& value, nb::handle /*owner*/) {
    // Names come from files, in any encoding.
    return nb::bytes(value.data(), value.size()).attr("decode")("utf-8", "surrogateescape");
}

std::string Codec<std::string>::read(nb::handle value, Name name) {
    if (!nb::isinstance<nb::str>(value)) refuse(value, name, "a str");
    const nb::bytes bytes(value.attr("encode")("utf-8", "surrogateescape"));
    return {bytes.c_str(), bytes.size()};
}

std::string Codec<std::filesystem::path>::annotation(bool is_given) {
    return is_given ? "str | os.PathLike[str]" : "pathlib.Path";
}

nb::object Codec<std::filesystem::path>::get(const std::filesystem::path& value, nb::handle /*owner*/) {
    return nb::module_::import_("pathlib").attr("Path")(python::get(value.string()));
}

std::filesystem::path Codec<std::filesystem::path>::read(nb::handle value, Name name) {
    if (!nb::isinstance<nb::str>(value) && !nb::hasattr(value, "__fspath__")) refuse(value, name, "a path");
    const nb::bytes bytes(nb::module_::import_("os").attr("fsencode")(value));
    std::string text(bytes.c_str(), bytes.size());
    if (text.find('\0') != std::string::npos) wrong_value("{} holds a null character", name);
    return text;
}

std::string Codec<Transform>::annotation(bool is_given) {
    return array_annotation(is_given);
}

nb::object Codec<Transform>::get(const Transform& value, nb::handle owner) {
    return host_array<Vec4>(value.rows, owner);
}

Transform Codec<Transform>::read(nb::handle value, Name name) {
    const Array array = Call().matrices(value, name, Number::float32);
    if (array.view.ndim() != 2) array.refuse_shape("(3, 4) or (4, 4)");
    return array.span<Transform>().front();
}

std::string Codec<std::vector<Transform>>::annotation(bool is_given) {
    return array_annotation(is_given);
}

nb::object Codec<std::vector<Transform>>::get(const std::vector<Transform>& value, nb::handle owner) {
    return host_array(value.data(), {value.size(), 3}, element_of<Vec4>, owner);
}

std::vector<Transform> Codec<std::vector<Transform>>::read(nb::handle value, Name name) {
    const Array array = Call().matrices(value, name, Number::float32);
    if (array.view.ndim() > 3) array.refuse_shape("(N, 3, 4) or (N, 4, 4)");
    return {array.span<Transform>().begin(), array.span<Transform>().end()};
}

std::string Codec<Image>::annotation(bool is_given) {
    return array_annotation(is_given);
}

nb::object Codec<Image>::get(const Image& value, nb::handle owner) {
    return host_array(value.pixels.data(), {value.height, value.width}, {Number::uint8, 4}, owner);
}

Image Codec<Image>::read(nb::handle value, Name name) {
    const Array array = Call().compact(value, name, Number::uint8);
    const Shape shape = array.shape();
    if (shape.size() != 3 || shape[2] < 3 || shape[2] > 4)
        array.refuse_shape("(height, width, 3) or (height, width, 4)");
    Image image{static_cast<std::uint32_t>(shape[1]), static_cast<std::uint32_t>(shape[0])};
    image.pixels.resize(shape[0] * shape[1], {0, 0, 0, 255});
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
        std::copy_n(&array.span<std::uint8_t>()[i * shape[2]], shape[2], image.pixels[i].begin());
    return image;
}

nb::object get_bounds(const Box& box, Vec3d origin) {
    return nb::make_tuple(get(to_double(box.lower) + origin), get(to_double(box.upper) + origin));
}

std::pair<Box, Vec3d> read_bounds(nb::handle value, Name name) {
    const auto [lower, upper] = read<std::array<Vec3d, 2>>(value, name);
    const Vec3d origin = choose_origin({to_float(lower), to_float(upper)});
    return {{to_float(lower - origin), to_float(upper - origin)}, origin};
}

}  // namespace tetray::python
