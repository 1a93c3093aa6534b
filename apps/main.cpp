#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "bake_command.h"
#include "commands.h"
#include "core/fail.h"

namespace {

constexpr int failure_status = 1;
constexpr int usage_status = 2;

int report(std::string message, int status) {
    // A file name or an argument can hold anything.
    std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' '; }, ' ');
    std::fprintf(stderr, "tetray: %s\n", message.c_str());
    return status;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        if (const auto command = tetray::cli::parse_arguments(count, arguments)) {
            std::visit([](const auto& chosen) { chosen.run(); }, *command);
        }
        if (std::fflush(stdout) != 0) tetray::fail("cannot write to standard output");
        return 0;
    } catch (const tetray::cli::UsageError& error) {
        return report(error.what(), usage_status);
    } catch (const std::bad_alloc&) {
        return report("out of memory; try fewer copies, fewer rays or a smaller picture", failure_status);
    } catch (const std::exception& error) {
        return report(error.what(), failure_status);
    }
}
