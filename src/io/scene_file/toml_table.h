// Checked reading of TOML. Every error gives the file, the line and the key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/scene_file/settings.h"

namespace tetray {

/// Whether one number may stand for a list of equal ones.
enum class Shorthand : std::uint8_t { none, one_for_all };

/// A table of a parsed file, which it keeps alive. Getters give nothing for an absent key, and throw for a
/// value of another type or beyond the limits.
class TomlTable {
public:
    enum class Type : std::uint8_t { absent, number, text, table, false_value, other };

    /// The file's root table.
    static TomlTable read(const std::filesystem::path& path);

    /// Throws for the first key in the file that is not one of `known`.
    void allow_only(std::initializer_list<std::string_view> known) const;

    std::vector<std::string> keys() const;
    Type type(std::string_view key) const;
    std::optional<TomlTable> table(std::string_view key) const;

    /// It is 0 for anything but a list.
    std::size_t list_size(std::string_view key) const;
    bool holds_tables(std::string_view key) const;

    /// Those of `[[key]]`, or the one of `[key]`.
    std::vector<TomlTable> tables(std::string_view key) const;

    std::optional<std::string> text(std::string_view key) const;
    std::optional<double> number(std::string_view key, Limits limits) const;
    std::optional<std::vector<double>> numbers(std::string_view key, std::size_t count, Limits limits,
                                               Shorthand shorthand = Shorthand::none) const;

    /// Throws "FILE: line N: KEY is VALUE, but `complaint`". The key must be present.
    [[noreturn]] void reject(std::string_view key, std::string_view complaint) const;

    /// Throws "FILE: line N: `message`", at the key's line or, if it is absent, the table's.
    [[noreturn]] void fail_at(std::string_view key, std::string_view message) const;

private:
    struct State;
    explicit TomlTable(const State& state);

    std::shared_ptr<const State> state_;
};

}  // namespace tetray
