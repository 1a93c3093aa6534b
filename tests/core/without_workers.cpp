// ThreadSanitizer cannot see how TBB's library hands work to its own threads, so each caller does its own.
#include <gtest/gtest.h>
#include <tbb/global_control.h>

int main(int count, char** arguments) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
    testing::InitGoogleTest(&count, arguments);
    return RUN_ALL_TESTS();
}
