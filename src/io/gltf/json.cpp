#include "io/gltf/json.h"

#include <nlohmann/json.hpp>
#include <optional>

#include "tetray/math.h"

namespace tetray::gltf {
namespace {

constexpr double max_integer = 0x1p40;

/// Deeper than any value that the reader looks at. It bounds the recursion over `extras`.
constexpr int max_path_length = 10;

std::optional<std::string> find_path(const nlohmann::json& from, const nlohmann::json* target, int steps) {
    if (&from == target) return "";
    if (steps == 0 || !from.is_structured()) return std::nullopt;
    for (const auto& item : from.items()) {
        if (const auto rest = find_path(item.value(), target, steps - 1)) {
            return (from.is_array() ? "[" + item.key() + "]" : "." + item.key()) + *rest;
        }
    }
    return std::nullopt;
}

}  // namespace

JsonTree parse_json(std::string_view text) {
    try {
        return std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
    } catch (const nlohmann::json::exception& error) {
        // The message starts with an id in brackets, and may end with megabytes of the file.
        std::string_view message = error.what();
        message.remove_prefix(message.find(']') + 2);
        fail("invalid or truncated JSON: {:.200}", message.substr(0, message.find("; last read")));
    }
}

Json Json::operator[](std::string_view key) const {
    if (!*this) return *this;
    expect(value_->is_object(), "an object");
    const auto member = value_->find(key);
    return member == value_->end() || member->is_null() ? Json(root_, value_, key) : Json(root_, &*member);
}

std::vector<std::string> Json::keys() const {
    expect(value_->is_object(), "an object");
    std::vector<std::string> keys;
    for (const auto& item : value_->items()) keys.push_back(item.key());
    return keys;
}

std::size_t Json::size() const {
    if (!*this) return 0;
    expect(value_->is_array(), "an array");
    return value_->size();
}

Json Json::at(std::size_t index) const {
    return {root_, &(*value_)[index]};
}

std::vector<Json> Json::elements() const {
    std::vector<Json> elements(size());
    for (std::size_t index = 0; index < elements.size(); ++index) elements[index] = at(index);
    return elements;
}

std::size_t Json::integer() const {
    expect(value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (value < 0 || value > max_integer || value != std::floor(value)) {
        fail("is {}, but must be a whole number from 0 to {}", value, max_integer);
    }
    return static_cast<std::size_t>(value);
}

double Json::number() const {
    expect(value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > max_coordinate) fail("is {}, beyond the limit of {:g}", value, max_coordinate);
    return value;
}

std::vector<double> Json::numbers(std::size_t count) const {
    if (size() != count) fail("has {} numbers, but must have {}", size(), count);
    std::vector<double> numbers(count);
    for (std::size_t index = 0; index < count; ++index) numbers[index] = at(index).number();
    return numbers;
}

std::string_view Json::text() const {
    expect(value_->is_string(), "a string");
    return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
    if (!*this) return false;
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

std::size_t Json::index_into(std::string_view array) const {
    const std::size_t index = integer();
    const std::size_t count = top_level(array).size();
    if (index >= count) fail("is {}, but there are only {} {}", index, count, array);
    return index;
}

std::string Json::path() const {
    std::string path = find_path(*root_, value_, max_path_length).value_or("");
    if (!missing_key_.empty()) path += "." + missing_key_;
    std::ranges::replace_if(path, [](unsigned char c) { return c < ' '; }, '?');
    return path.empty() ? "the JSON" : path.substr(1);
}

void Json::expect(bool has_right_type, std::string_view type) const {
    if (!*this) fail("is missing");
    if (!has_right_type) fail("must be {}, but its type is {}", type, value_->type_name());
}

std::string label(std::string_view kind, const Json& object, std::size_t index) {
    const std::string_view name = object["name"].text_or("");
    return name.empty() ? fmt::format("{} {}", kind, index) : fmt::format("{} {:?}", kind, name);
}

}  // namespace tetray::gltf
