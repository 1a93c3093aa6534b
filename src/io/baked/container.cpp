#include "io/baked/container.h"

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>

#include "core/fail.h"

namespace tetray::baked {

Checksum::Checksum() {
    if (!state_) throw std::bad_alloc();
    XXH3_64bits_reset(state_.get());
}

Sink::Sink(const std::filesystem::path& path) : file_(path) {
    file_.stream().seekp(sizeof(Header));
}

void Sink::write(const void* bytes, std::size_t size) {
    checksum_.add(bytes, size);
    file_.stream().write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
    length_ += size;
}

void Sink::finish() {
    const Header header{.length = length_, .checksum = checksum_.value()};
    file_.stream().seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header);
    file_.finish();
}

Source::Source(const std::filesystem::path& path) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error) fail("cannot read: {}", error.message());
    stream_.open(path, std::ios::binary);
    // What a short file lacks keeps its expected value, so that it counts as cut short and not as foreign.
    if (!stream_.read(reinterpret_cast<char*>(&header_), std::min<std::uint64_t>(size, sizeof header_)))
        fail("cannot read: {}", std::generic_category().message(errno));

    constexpr Header expected;
    if (header_.signature != expected.signature) fail("not a baked file: it lacks the .tetray signature");
    if (size < sizeof header_)
        fail("the file is cut short: it has {} bytes, but its header alone takes {}", size, sizeof header_);
    if (header_.version > expected.version) {
        fail("the file is of the newer version {}, but this Tetray reads version {}; bake the model again",
             header_.version, expected.version);
    }
    if (header_.version != expected.version) fail("the file is damaged: its version is {}", header_.version);
    if (size < header_.length) fail("the file is cut short: it has {} of its {} bytes", size, header_.length);
    if (size > header_.length)
        fail("the file is damaged: it has {} bytes, but its header says {}", size, header_.length);
    remaining_ = size - sizeof header_;
}

void Source::expect(std::uint64_t count, std::size_t size) const {
    if (count <= remaining_ / size) return;
    fail("the file is damaged: at byte {} it lists {} items, but has room for only {}",
         header_.length - remaining_, count, remaining_ / size);
}

void Source::read(void* bytes, std::size_t size) {
    if (size > remaining_) fail("the file is damaged: its contents run past its end");
    if (!stream_.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)))
        fail("cannot read beyond byte {}", header_.length - remaining_);
    checksum_.add(bytes, size);
    remaining_ -= size;
}

void Source::finish() const {
    if (remaining_ != 0) fail("the file is damaged: {} bytes follow its contents", remaining_);
    if (checksum_.value() != header_.checksum) fail("the file is damaged: its checksum does not match");
}

}  // namespace tetray::baked
