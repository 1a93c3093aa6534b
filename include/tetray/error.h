#pragma once

#include <stdexcept>

namespace tetray {

/// What the library throws for bad input, an absent device or a passed limit. `what()` is one line that
/// names the cause. A call that throws for bad input has changed nothing.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tetray
