#include "io/scene_file/toml_table.h"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/fail.h"
#include "io/files.h"
#include "io/scene_file/nearest_name.h"

namespace tetray {
namespace {

/// Longer lists are described by their length alone.
constexpr std::size_t longest_shown_list = 4;

std::optional<double> to_number(const toml::node& node) {
    if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
    return node.value_exact<double>();
}

/// A value on one line.
std::string describe(const toml::node& node) {
    if (const auto number = to_number(node)) return fmt::format("{}", *number);
    if (const auto* text = node.as_string()) return fmt::format("{:?}", text->get());
    if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
    const auto* list = node.as_array();
    if (list == nullptr) return node.is_table() ? "a table" : "a date or a time";
    if (list->size() > longest_shown_list) return fmt::format("a list of {} values", list->size());
    std::vector<std::string> items;
    for (const toml::node& item : *list) items.push_back(describe(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

struct TomlTable::State {
    std::shared_ptr<const toml::table> table;  ///< Shares ownership of the root.
    std::string file;
    std::string prefix;  ///< Such as "object.scatter.".

    State child(std::string_view key, const toml::table& inner) const {
        return {{table, &inner}, file, fmt::format("{}{}.", prefix, key)};
    }
};

TomlTable::TomlTable(const State& state) : state_(std::make_shared<const State>(state)) {}

TomlTable TomlTable::read(const std::filesystem::path& path) {
    try {
        return TomlTable({std::make_shared<const toml::table>(toml::parse(read_file(path))), path.string()});
    } catch (const toml::parse_error& error) {
        fail("{}: line {}: not valid TOML: {}", path.string(), error.source().begin.line,
             error.description());
    }
}

void TomlTable::allow_only(std::initializer_list<std::string_view> known) const {
    const toml::key* first = nullptr;
    for (const auto& [key, value] : *state_->table) {
        if (std::ranges::count(known, key.str()) != 0) continue;
        if (first == nullptr || key.source().begin < first->source().begin) first = &key;
    }
    if (first == nullptr) return;
    std::string_view name = state_->prefix;
    if (!name.empty()) name.remove_suffix(1);
    fail_at(first->str(), fmt::format("unknown key {:?}{}{}; the nearest known name is \"{}\"", first->str(),
                                      name.empty() ? "" : " in ", name, nearest_name(first->str(), known)));
}

std::vector<std::string> TomlTable::keys() const {
    std::vector<std::string> names;
    for (const auto& [key, value] : *state_->table) names.emplace_back(key.str());
    return names;
}

TomlTable::Type TomlTable::type(std::string_view key) const {
    const toml::node* node = state_->table->get(key);
    if (node == nullptr) return Type::absent;
    if (node->is_number()) return Type::number;
    if (node->is_string()) return Type::text;
    if (node->is_table()) return Type::table;
    return node->value_exact<bool>() == false ? Type::false_value : Type::other;
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
    const toml::node* node = state_->table->get(key);
    if (node == nullptr) return std::nullopt;
    if (!node->is_table()) reject(key, "must be one table");
    return TomlTable(state_->child(key, *node->as_table()));
}

std::size_t TomlTable::list_size(std::string_view key) const {
    const auto* list = state_->table->get_as<toml::array>(key);
    return list != nullptr ? list->size() : 0;
}

bool TomlTable::holds_tables(std::string_view key) const {
    return (*state_->table)[key].is_array_of_tables();
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) const {
    std::vector<TomlTable> found;
    const auto add = [&](const toml::node& item) {
        if (!item.is_table()) reject(key, fmt::format("must be tables, each under [[{}]]", key));
        found.push_back(TomlTable(state_->child(key, *item.as_table())));
    };
    if (const auto* list = state_->table->get_as<toml::array>(key)) {
        std::ranges::for_each(*list, add);
    } else if (const toml::node* node = state_->table->get(key)) {
        add(*node);
    }
    return found;
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
    const toml::node* node = state_->table->get(key);
    if (node == nullptr) return std::nullopt;
    if (!node->is_string()) reject(key, "must be text in quotes");
    return node->as_string()->get();
}

std::optional<double> TomlTable::number(std::string_view key, Limits limits) const {
    const toml::node* node = state_->table->get(key);
    if (node == nullptr) return std::nullopt;
    const auto value = to_number(*node);
    if (!value || !limits.admit(*value)) reject(key, "must be a " + limits.describe("number"));
    return value;
}

std::optional<std::vector<double>> TomlTable::numbers(std::string_view key, std::size_t count, Limits limits,
                                                      Shorthand shorthand) const {
    const toml::node* node = state_->table->get(key);
    if (node == nullptr) return std::nullopt;
    const bool one_for_all = shorthand == Shorthand::one_for_all;
    const toml::array* list = node->as_array();
    const bool has_shape = list != nullptr ? list->size() == count : one_for_all;
    std::vector<double> values;
    for (std::size_t i = 0; i < count; ++i) {
        const auto value = has_shape ? to_number(list != nullptr ? (*list)[i] : *node) : std::nullopt;
        if (!value || !limits.admit(*value)) {
            reject(key, fmt::format("must be {}a list of {} {}", one_for_all ? "a number or " : "", count,
                                    limits.describe("numbers")));
        }
        values.push_back(*value);
    }
    return values;
}

void TomlTable::reject(std::string_view key, std::string_view complaint) const {
    fail_at(key, fmt::format("{}{} is {}, but {}", state_->prefix, key, describe(state_->table->at(key)),
                             complaint));
}

void TomlTable::fail_at(std::string_view key, std::string_view message) const {
    const toml::table& table = *state_->table;
    const auto entry = table.find(key);
    const toml::source_region& place = entry != table.end() ? entry->first.source() : table.source();
    fail("{}: line {}: {}", state_->file, place.begin.line, message);
}

}  // namespace tetray
