#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tetray/error.h"

namespace tetray::test {

/// Matches a callable that throws a one-line `Error` containing `text`.
inline auto fails_with(const std::string& text) {
    return testing::ThrowsMessage<Error>(
        testing::AllOf(testing::HasSubstr(text), testing::Not(testing::HasSubstr("\n"))));
}

}  // namespace tetray::test
