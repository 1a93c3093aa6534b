#include "io/tables/ray_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "cli/command.h"
#include "support/errors.h"

namespace tetray::test {
namespace {

using testing::ElementsAre;

RayTable read(const std::string& bytes, const std::string& name = "rays.csv") {
    return read_rays(ScratchFolder().write(name, bytes));
}

std::vector<float> values_of(const RayTable& table) {
    std::vector<float> values;
    for (const PreciseRay& ray : table.rays) {
        for (const Vec3 v : {to_float(ray.origin), ray.direction})
            values.insert(values.end(), {v.x, v.y, v.z});
    }
    return values;
}

TEST(RayTable, ReadsTextAsPeopleSaveIt) {
    for (const std::string text : {
             "ox,oy,oz,dx,dy,dz\n1.5,2,3,4,5,-6\n",
             "1.5,2,3,4,5,-6",
             "\xEF\xBB\xBF+1.5, 2 ,3e0,.4E1,5.,-6,\r\n,,,,,\r\n\r\n",
             "ox,oy,oz,dx,dy,dz\r1.5,2,3,4,5,-6\r",
             "DZ;DY;DX;OZ;OY;OX\n-6;5;4;3;2;1,5\n",
             "\tox\toy\toz\tdx\tdy\tdz\n0\t1.5\t2\t3\t4\t5\t-6\n",
             "  1.5   2\t\t3  4 5 -6  \n",
             "1,5 2 3 4 5 -6\n",
             "\"ox\",\"oy\",\"oz\",\"dx\",\"dy\",\"dz\"\n\"1,5\",\"2\",\"3\",\"4\",\"5\",\"-6\"\n",
             "note,ox,oy,oz,dx,dy,dz,more\n\"a, \"\"b\"\"\n1,1,1,1,1,1,1\",1.5,2,3,4,5,-6\n",
             "#,ox,oy,oz,dx,dy,dz\n#1,1.5,2,3,4,5,-6\n",
             "Rays of 3 May, from the scanner\n\nsep=;\nox;oy;oz;dx;dy;dz\n1.5;2;3;4;5;-6\n",
             "Rays,,,,,\n1.5,2,3,4,5,-6\n",
             "# dx dy dz ox oy oz\n4 5 -6 1.5 2 3\n#1 2 3 4 5 6\n#END\n####\n",
             "# 1 2 3 4 5 6\n# columns: dx dy dz ox oy oz\n4 5 -6 1.5 2 3\n",
             "Origin X (m),origin_y,O_z,dir_x,Direction Y,dz\n1.5,2,3,4,5,-6\n",
         }) {
        SCOPED_TRACE(text);
        const RayTable table = read(text);
        EXPECT_THAT(values_of(table), ElementsAre(1.5, 2, 3, 4, 5, -6));
        EXPECT_THAT(table.times, ElementsAre());
    }
}

TEST(RayTable, KeepsEveryDigitOfATimeAndListsWhatItIgnores) {
    EXPECT_THAT(read("1,2,3,4,5,6,1700000000.125").times, ElementsAre(1700000000.125));
    const RayTable table = read("Time [s];ox;oy;oz;dx;dy;dz;tmax\n1,250;0,5;2;3;4;5;6;7");
    EXPECT_THAT(table.times, ElementsAre(1.25));
    EXPECT_THAT(table.ignored_columns, ElementsAre("\"tmax\""));
}

TEST(RayTable, KeepsEveryDigitOfAnOrigin) {
    const Vec3d origin{500000.123, 0.1, 5000000.456};
    EXPECT_EQ(read("500000.123,0.1,5000000.456,0,0,1").rays.at(0).origin, origin);
    const std::string array = npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (6,), }",
                                       bytes_of<double>({origin.x, origin.y, origin.z, 0, 0, 1}));
    EXPECT_EQ(read(array, "rays.npy").rays.at(0).origin, origin);
}

TEST(RayTable, NothingButBlanksCommentsOrAHeaderIsEmpty) {
    for (const std::string text : {"", "\r\n \n", "# none\n", "ox,oy,oz,dx,dy,dz"})
        EXPECT_TRUE(read(text).rays.empty());
}

TEST(RayTable, RefusesTextThatItWouldHaveToGuessAt) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ox,oy,oz,dx,dy\n1,2,3,4,5", "line 1: the header has no column \"dz\""},
        {"dx,dy,dz,px,py,pz\n1,2,3,4,5,6", "line 1: the header has no column \"ox\""},
        {"a,b,c,d,e,f\n1,2,3,4,5,6", "line 1: \"a,b,c,d,e,f\" is neither"},
        {"ox,oy,oz,dx,dy,dz,OX", "two columns for \"ox\""},
        {"ox,oy,oz,dx,dy,dz,time (ms)", "must be in seconds"},
        {"1,2,3,4,5\n1,2,3,4,5,6", "line 1: the row has 5 values"},
        {"1,2,x,4,5,6\n1,2,3,4,5,6", "line 1: \"1,2,x,4,5,6\" is neither"},
        {"1,2,3,4,5,6,7,8", "line 1: the row has 8 values"},
        {"1,2,3,4,5,6\r\n\r\n1,5,2,3,4,5,6", "line 3: the row has 7 values"},
        {"id ox oy oz dx dy dz more\n1 2 3 4 5 6 7", "line 2: the row has 7 values"},
        {"1,2,3,4,5,6\n1,,3,4,5,6", "line 2: oy is missing"},
        {"1,2,3,4,5,6\n1,2,3m,4,5,6", "line 2: oz is \"3m\""},
        {"1;2;3;4;5;6\n1,234.5;2;3;4;5;6", "line 2: ox is \"1,234.5\""},
        {"1;2;3;4;5;6\n1;1,234;3;4;5;6", "line 2: the comma in \"1,234\" could mark"},
        {"0,5;2;3;4;5;6\n1.234;2;3;4;5;6", "line 2: \"1.234\" has a point"},
        {"1,2,3,4,5,6\n\"1,2,3,4,5,6\n", "line 2: a quote is never closed"},
        {"1,2,3,4,5,6\n#N/A,2,3,4,5,6", "line 2: ox is \"#N/A\""},
        {"#WERT!;2;3;4;5;6\n1;2;3;4;5;6", "line 1: \"#WERT!;2;3;4;5;6\" is neither"},
        {"just some words", "line 1: \"just some words\" is neither"},
        {std::string("\xFF\xFEo\0x\0", 6), "not UTF-8"}};
    for (const auto& [text, message] : cases) EXPECT_THAT([&] { read(text); }, fails_with(message)) << text;
}

TEST(RayTable, LongTextKeepsEveryBitAndEveryLineNumber) {
    constexpr std::size_t count = 40'000;
    std::mt19937 random(1);
    std::vector<float> values;
    std::string text;
    while (values.size() < 6 * count) {
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
        if (std::isnan(value)) continue;
        values.push_back(value);
        text += fmt::format("{}{}", value, values.size() % 6 == 0 ? "\r\n" : ",");
    }
    EXPECT_EQ(values_of(read(text)), values);
    EXPECT_THAT([&] { read(text + "bad\n" + text + "worse\n"); },
                fails_with(fmt::format("line {}: ox is \"bad\"", count + 1)));
}

RayTable read_array(const std::string& type, const std::string& shape, const std::string& data,
                    const std::string& fortran_order = "False") {
    return read(npy_file(fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}", type,
                                     fortran_order, shape),
                         data),
                "rays.npy");
}

TEST(RayTable, ReadsNumPyArraysOfEachTypeAndOrder) {
    const auto counting = ElementsAre(1, 2, 3, 4, 5, 6);
    EXPECT_THAT(values_of(read_array("'<f4'", "(6,)", bytes_of<float>({1, 2, 3, 4, 5, 6}))), counting);
    EXPECT_THAT(values_of(read_array("'<i4'", "(1, 6)", bytes_of<std::int32_t>({1, 2, 3, 4, 5, 6}))),
                counting);
    std::string big_endian = bytes_of<std::int64_t>({6, 5, 4, 3, 2, 1});
    std::ranges::reverse(big_endian);
    EXPECT_THAT(values_of(read_array("'>i8'", "(1, 6)", big_endian)), counting);

    const RayTable columns = read_array(
        "'<f8'", "(2, 7)", bytes_of<double>({1, 7, 2, 8, 3, 9, 4, 10, 5, 11, 6, 12, 0.1, 0.2}), "True");
    EXPECT_THAT(values_of(columns), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    EXPECT_THAT(columns.times, ElementsAre(0.1, 0.2));
    EXPECT_TRUE(read_array("'<f8'", "(0, 6)", "").rays.empty());
}

TEST(RayTable, RefusesOtherNumPyFiles) {
    const std::string six = bytes_of<float>({1, 2, 3, 4, 5, 6});
    EXPECT_THAT([&] { read_array("'<f4'", "(2, 3)", six); },
                fails_with("the shape is (2, 3), but rays need"));
    EXPECT_THAT([&] { read_array("'<f4'", "(999999999999, 6)", six); }, fails_with("holds 6 numbers"));
    EXPECT_THAT([&] { read_array("'<f4'", "(9223372036854775809, 6)", six); }, fails_with("holds 6 numbers"));
    EXPECT_THAT([&] { read_array("'|O'", "(1, 6)", six); }, fails_with("the element type is \"|O\""));
    EXPECT_THAT([&] { read_array("[('ox', '<f4')]", "(6,)", six); }, fails_with("structured"));
    const std::string whole = npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 6), }", six);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THAT([&] { read(whole.substr(0, size), "cut.npy"); }, fails_with("cut.npy")) << size;
    }
}

}  // namespace
}  // namespace tetray::test
