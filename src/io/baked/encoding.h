// Values to and from the bytes of a baked file.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <ranges>
#include <vector>

#include "core/fail.h"
#include "io/baked/container.h"
#include "io/baked/fields.h"
#include "io/baked/pages.h"

namespace tetray::baked {

/// Long lists go in runs that stay in the cache between the checksum and the copy.
template <class T>
inline constexpr std::size_t run_length = (std::size_t{1} << 17) / sizeof(T);

template <class T>
concept Maybe = requires(T value) { *value; };

template <class T>
void write_raw_list(Sink& sink, Span<const T> items) {
    std::vector<char> packed;
    for (std::size_t first = 0; first < items.size(); first += run_length<T>) {
        const Span<const T> run = items.subspan(first, std::min(run_length<T>, items.size() - first));
        packed.resize(run.size() * raw_size<T>);
        for (std::size_t i = 0; i < run.size(); ++i)
            std::memcpy(&packed[i * raw_size<T>], &run[i], raw_size<T>);
        sink.write(packed.data(), packed.size());
    }
}

template <class List, class T = List::value_type>
void read_raw_list(Source& source, List& items, std::size_t count) {
    items.reserve(padded_for_pages(count * sizeof(T)) / sizeof(T));
    prepare_pages(items.data(), count * sizeof(T));
    std::vector<char> packed;
    for (std::size_t first = 0; first < count; first += run_length<T>) {
        const std::size_t size = std::min(run_length<T>, count - first);
        // Without a value, libstdc++ fills pixels one at a time.
        items.resize(first + size, T{});
        if constexpr (raw_size<T> == sizeof(T)) {
            source.read(&items[first], size * sizeof(T));
        } else {
            packed.resize(size * raw_size<T>);
            source.read(packed.data(), packed.size());
            for (std::size_t i = 0; i < size; ++i)
                std::memcpy(static_cast<void*>(&items[first + i]), &packed[i * raw_size<T>], raw_size<T>);
        }
    }
}

/// A pointer is written as an optional is.
template <class T>
void write(Sink& sink, const T& value) {
    if constexpr (raw_size<T> != 0) {
        sink.write(&value, raw_size<T>);
    } else if constexpr (Choice<T>) {
        write(sink, static_cast<std::uint8_t>(value));
    } else if constexpr (Maybe<T>) {
        write(sink, static_cast<bool>(value));
        if (value) write(sink, *value);
    } else if constexpr (std::ranges::range<T>) {
        write(sink, std::uint64_t{value.size()});
        if constexpr (raw_size<typename T::value_type> != 0) {
            write_raw_list(sink, Span<const typename T::value_type>(value));
        } else {
            for (const auto& item : value) write(sink, item);
        }
    } else {
        std::apply([&](const auto&... field) { (write(sink, field), ...); }, fields_of(value));
    }
}

/// `value` is as its default constructor left it.
template <class T>
void read(Source& source, T& value) {
    if constexpr (raw_size<T> != 0) {
        source.read(&value, raw_size<T>);
    } else if constexpr (Choice<T>) {
        std::uint8_t byte = 0;
        read(source, byte);
        constexpr auto highest = static_cast<std::uint8_t>(std::get<T>(highest_values));
        if (byte > highest) fail("the file is damaged: a choice from 0 to {} is {}", highest, byte);
        value = static_cast<T>(byte);
    } else if constexpr (Maybe<T>) {
        bool is_present = false;
        read(source, is_present);
        if (is_present) read(source, value.emplace());
    } else if constexpr (std::ranges::range<T>) {
        constexpr std::size_t item_size = raw_size<typename T::value_type>;
        std::uint64_t count = 0;
        read(source, count);
        source.expect(count, std::max<std::size_t>(item_size, 1));
        if constexpr (item_size != 0) {
            read_raw_list(source, value, count);
        } else {
            // Memory is taken only for the items that are really there.
            while (value.size() < count) read(source, value.emplace_back());
        }
    } else {
        std::apply([&](auto&... field) { (read(source, field), ...); }, fields_of(value));
    }
}

}  // namespace tetray::baked
