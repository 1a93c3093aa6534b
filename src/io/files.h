// Whole files in, whole files out.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace tetray {

/// The bytes of a regular file. An error starts with the path.
std::string read_file(const std::filesystem::path& path);

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

/// The extension with its dot, in lower case.
std::string lower_case_extension(const std::filesystem::path& path);

/// Throws now if a file cannot be made at `path`, so that long work does not end in that error.
void check_writable(const std::filesystem::path& path);

/// A file that appears whole or not at all: it is written beside `path`, and takes that name in `finish`.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    std::ostream& stream() { return stream_; }
    void finish();

private:
    std::filesystem::path path_;
    std::filesystem::path partial_path_;
    std::ofstream stream_;
};

}  // namespace tetray
