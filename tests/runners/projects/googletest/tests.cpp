#include <gtest/gtest.h>

const std::string side = getenv("SIDE");

TEST(Png, Opens) { EXPECT_NE(side, "red"); EXPECT_NE(side, "red"); }
TEST(Jpeg, Opens) { EXPECT_NE(side, "other"); }
TEST(Png, Skipped) { GTEST_SKIP() << "\033[31mred\033[0m \xff ]]> & <"; }
TEST(Png, DISABLED_Slow) {}
TEST(Png, Crashes) { if (side == "crashed") abort(); }

struct Width : testing::TestWithParam<int> {};
TEST_P(Width, Fits) { EXPECT_TRUE(side != "red" || GetParam() == 8); }
INSTANTIATE_TEST_SUITE_P(All, Width, testing::Values(8, 16));

struct Leaks : testing::Environment {
    void TearDown() override { EXPECT_NE(side, "teardown"); }
};
auto* leaks = testing::AddGlobalTestEnvironment(new Leaks);
