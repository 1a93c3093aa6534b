// The header of a baked file, and the checksummed bytes after it. See docs/baked-file.md.
#pragma once

#include <xxhash.h>

#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>

#include "io/files.h"

namespace tetray::baked {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

struct Header {
    std::array<char, 8> signature{'\x89', 'T', 'E', 'T', 'R', 'A', 'Y', '\n'};
    std::uint64_t version = 1;
    std::uint64_t length = 0;    ///< Of the whole file.
    std::uint64_t checksum = 0;  ///< Of all that follows the header.
};

class Checksum {
public:
    Checksum();
    void add(const void* bytes, std::size_t size) { XXH3_64bits_update(state_.get(), bytes, size); }
    std::uint64_t value() const { return XXH3_64bits_digest(state_.get()); }

private:
    std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), XXH3_freeState};
};

class Sink {
public:
    explicit Sink(const std::filesystem::path& path);

    void write(const void* bytes, std::size_t size);

    /// Completes the header. Only now does the file appear.
    void finish();

private:
    OutputFile file_;
    Checksum checksum_;
    std::uint64_t length_ = sizeof(Header);
};

/// Its errors do not name the file.
class Source {
public:
    /// Throws if the file is foreign, newer, or not of the length that it claims.
    explicit Source(const std::filesystem::path& path);

    /// Throws unless `count` items of `size` bytes remain.
    void expect(std::uint64_t count, std::size_t size) const;

    void read(void* bytes, std::size_t size);

    /// Throws unless all was read, and matches the checksum.
    void finish() const;

private:
    std::ifstream stream_;
    Header header_;
    Checksum checksum_;
    std::uint64_t remaining_ = 0;
};

}  // namespace tetray::baked
