#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

const std::string side = getenv("SIDE");

TEST_CASE("png") { SECTION("opens") { CHECK(side != "red"); CHECK(side != "red"); } }
TEST_CASE("jpeg") { SECTION("opens") { CHECK(side != "other"); } }
TEST_CASE("throws") { if (side == "red") throw std::runtime_error("no device"); SUCCEED(); }
TEST_CASE("noisy") { std::cout << "\033[31mred\033[0m \xff ]]> & <"; SUCCEED(); }
TEST_CASE("fits") { int width = GENERATE(8, 16); CHECK((side != "red" || width == 8)); }
TEST_CASE("may fail", "[!mayfail]") { CHECK(false); }
TEST_CASE("should fail", "[!shouldfail]") { CHECK(false); }
TEST_CASE("crashes") { if (side == "crashed") abort(); SUCCEED(); }
TEST_CASE("last") { SUCCEED(); }
