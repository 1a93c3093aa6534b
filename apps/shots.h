#pragma once

#include <fmt/format.h>

#include "io/files.h"
#include "summary.h"

namespace tetray::cli {

/// The files that a command makes: one, or a numbered sequence.
class Shots {
public:
    explicit Shots(const SequenceCommand& command)
        : command_(command), name_(std::filesystem::path(command.output).filename().string()) {
        if (!command.frames && name_.find("##") != std::string::npos) {
            throw UsageError(fmt::format("{}: a numbered output needs --frames", command.output));
        }
        if (size() > 1 && name_.find('#') == std::string::npos) {
            throw UsageError(fmt::format("{}: --frames needs a numbered output, such as frame_####{}",
                                         command.output, lower_case_extension(name_)));
        }
    }

    std::size_t size() const {
        return command_.frames ? command_.frames->last - command_.frames->first + 1 : 1;
    }

    double time(std::size_t shot) const {
        if (!command_.frames) return command_.scene.time.value_or(0);
        return (static_cast<double>(command_.frames->first + shot) - 1) / command_.fps;
    }

    /// Of the whole work, when this much of one shot is done.
    double fraction(std::size_t shot, double done) const {
        return (static_cast<double>(shot) + done) / static_cast<double>(size());
    }

    /// The frame's number takes the place of the last run of # in the file's name.
    std::filesystem::path path(std::size_t shot) const {
        const std::size_t last = name_.rfind('#');
        if (!command_.frames || last == std::string::npos) return command_.output;
        const std::size_t first = name_.find_last_not_of('#', last) + 1;
        return std::filesystem::path(command_.output)
            .replace_filename(fmt::format("{}{:0{}}{}", name_.substr(0, first), command_.frames->first + shot,
                                          last + 1 - first, name_.substr(last + 1)));
    }

    /// Throws if a file could not be written. Returns the files that would be replaced.
    Paths check() const {
        check_writable(path(size() - 1));
        Paths replaced;
        for (std::size_t shot = 0; shot < size(); ++shot) {
            if (std::filesystem::exists(path(shot))) check_writable(replaced.emplace_back(path(shot)));
        }
        return replaced;
    }

    void print_where(const std::string& noun) const {
        const auto absolute = [&](std::size_t shot) {
            return std::filesystem::canonical(path(shot)).string();
        };
        if (size() == 1) return print_line(stderr, noun, absolute(0));
        print_line(stderr, noun + "s",
                   fmt::format("{} to {}", absolute(0), path(size() - 1).filename().string()));
    }

private:
    const SequenceCommand& command_;
    std::string name_;
};

}  // namespace tetray::cli
