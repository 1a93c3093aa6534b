#pragma once

#include <fmt/format.h>

#include <bit>

#include "io/files.h"

namespace tetray {

/// Gathers small writes, which cost a stream far more than a copy.
class Writer {
public:
    explicit Writer(const std::filesystem::path& path) : file_(path) {}

    fmt::appender text() {
        drain_if_full();
        return {buffer_};
    }

    std::ostream& stream() {
        drain();
        return file_.stream();
    }

    template <class T>
    void bytes(const T& value) {
        static_assert(std::endian::native == std::endian::little);
        const char* first = reinterpret_cast<const char*>(&value);
        buffer_.append(first, first + sizeof(value));
        drain_if_full();
    }

    void finish() {
        drain();
        file_.finish();
    }

private:
    static constexpr std::size_t block_bytes = 1 << 18;

    void drain_if_full() {
        if (buffer_.size() >= block_bytes) drain();
    }

    void drain() {
        const auto size = static_cast<std::streamsize>(buffer_.size());
        if (!file_.stream().write(buffer_.data(), size)) file_.finish();  // It throws, with the reason.
        buffer_.clear();
    }

    OutputFile file_;
    fmt::memory_buffer buffer_;
};

}  // namespace tetray
