#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tetray/device.h"

namespace tetray::test {

/// Runs a test on the CPU and on CUDA. A missing GPU is a visible skip.
class OnEachDevice : public testing::TestWithParam<DeviceKind> {
protected:
    void SetUp() override {
        for (const DeviceInfo& info : list_devices()) {
            if (info.kind == GetParam() && !info.available) GTEST_SKIP() << info.description;
        }
    }

    static Device device() { return Device({.kind = GetParam()}); }
};

inline std::string device_name(const testing::TestParamInfo<DeviceKind>& info) {
    return info.param == DeviceKind::cpu ? "cpu" : "cuda";
}

}  // namespace tetray::test

/// Declares a test suite whose `TEST_P`s run on each device.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define TETRAY_SUITE_ON_EACH_DEVICE(Suite)                                                           \
    using Suite = ::tetray::test::OnEachDevice;                                                      \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                                \
                             testing::Values(::tetray::DeviceKind::cpu, ::tetray::DeviceKind::cuda), \
                             ::tetray::test::device_name)
// NOLINTEND(bugprone-macro-parentheses)
