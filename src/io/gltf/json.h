// Checked access to a glTF file's JSON. An error names the value by its path, such as `accessors[3].count`.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/fail.h"

namespace tetray::gltf {

using JsonTree = std::shared_ptr<const nlohmann::json>;

JsonTree parse_json(std::string_view text);

/// A view of a value that may be absent. The members of an absent value are absent, and it has no elements.
/// Reading one is an error, unless a fallback is given. A value of the wrong type is always an error.
class Json {
public:
    Json() = default;
    explicit Json(const JsonTree& tree) : root_(tree.get()), value_(root_) {}

    explicit operator bool() const { return value_ != nullptr && missing_key_.empty(); }

    Json operator[](std::string_view key) const;
    Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    std::vector<std::string> keys() const;

    std::size_t size() const;
    /// `index` is below `size()`.
    Json at(std::size_t index) const;
    std::vector<Json> elements() const;

    /// From 0 to 2^40, so that sums of counts times strides cannot overflow.
    std::size_t integer() const;
    std::size_t integer_or(std::size_t fallback) const { return *this ? integer() : fallback; }

    /// No larger than `max_coordinate`.
    double number() const;
    double number_or(double fallback) const { return *this ? number() : fallback; }

    std::vector<double> numbers(std::size_t count) const;
    template <std::size_t Count>
    std::array<double, Count> numbers_or(std::array<double, Count> values) const {
        if (*this) std::ranges::copy(numbers(Count), values.begin());
        return values;
    }

    std::string_view text() const;
    std::string_view text_or(std::string_view fallback) const { return *this ? text() : fallback; }

    /// What the text stands for.
    template <class T>
    T choice(std::initializer_list<std::pair<std::string_view, T>> choices) const {
        for (const auto& [name, meaning] : choices) {
            if (name == text()) return meaning;
        }
        fail("has the unknown value {:?}", text());
    }

    /// False if absent.
    bool flag() const;

    /// This value as an index into a top-level array, such as "accessors", and the element that it names.
    std::size_t index_into(std::string_view array) const;
    Json follow(std::string_view array) const { return top_level(array).at(index_into(array)); }

    /// Searches the tree, so it is for errors only.
    std::string path() const;

    /// Throws an error that starts with the path.
    template <class... Arguments>
    [[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        tetray::fail("{} {}", path(), fmt::format(format, std::forward<Arguments>(arguments)...));
    }

private:
    Json(const nlohmann::json* root, const nlohmann::json* value, std::string_view missing_key = {})
        : root_(root), value_(value), missing_key_(missing_key) {}

    Json top_level(std::string_view key) const { return Json(root_, root_)[key]; }
    void expect(bool has_right_type, std::string_view type) const;

    const nlohmann::json* root_ = nullptr;
    const nlohmann::json* value_ = nullptr;  ///< For an absent value, the object that lacks `missing_key_`.
    std::string missing_key_;
};

/// `mesh "leaves"`, or `mesh 3` if it has no name.
std::string label(std::string_view kind, const Json& object, std::size_t index);

}  // namespace tetray::gltf
