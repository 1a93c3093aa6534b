#include <png.h>
#include <turbojpeg.h>
#include <webp/encode.h>
#include <zlib.h>

#include <random>

#include "io/files.h"
#include "support/errors.h"
#include "support/files.h"
#include "tetray/io.h"

namespace tetray::test {
namespace {

using Pixel = std::array<std::uint8_t, 4>;

Image noise(std::uint32_t width, std::uint32_t height, bool is_opaque) {
    std::mt19937 random(width);
    Image image{width, height, std::vector<Pixel>(std::size_t{width} * height)};
    for (Pixel& pixel : image.pixels) {
        for (std::uint8_t& channel : pixel) channel = random();
        pixel[3] |= is_opaque ? 0xFF : 1;
    }
    return image;
}

/// One row, written by libpng.
std::string png_row(png_uint_32 format, png_uint_32 width, const void* pixels,
                    const void* palette = nullptr) {
    png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    image.colormap_entries = palette == nullptr ? 0 : 2;
    std::string bytes(1024, '\0');
    png_alloc_size_t size = bytes.size();
    EXPECT_TRUE(png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, palette));
    return bytes.substr(0, size);
}

std::string jpeg_of(const Image& image) {
    tjhandle encoder = tjInitCompress();
    unsigned char* data = nullptr;
    unsigned long size = 0;
    tjCompress2(encoder, image.pixels[0].data(), image.width, 0, image.height, TJPF_RGBA, &data, &size,
                TJSAMP_444, 100, 0);
    std::string bytes(data, data + size);
    tjFree(data);
    tjDestroy(encoder);
    return bytes;
}

std::string webp_of(const Image& image) {
    std::uint8_t* data = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(image.pixels[0].data(), image.width, image.height, 4 * image.width, &data);
    std::string bytes(data, data + size);
    WebPFree(data);
    return bytes;
}

class Images : public testing::Test {
protected:
    Image read(const std::string& bytes) const { return load_image(folder.write("picture.dat", bytes)); }

    std::string png_of(const Image& image) const {
        save_png(image, folder.path() / "saved.png");
        return read_file(folder.path() / "saved.png");
    }

    ScratchFolder folder;
};

TEST_F(Images, LibpngReadsBackWhatIsSaved) {
    for (const Image& image :
         {noise(1, 1, true), noise(333, 401, true), noise(257, 300, false), noise(40'000, 2, false)}) {
        const Image loaded = read(png_of(image));
        EXPECT_EQ(loaded.width, image.width);
        EXPECT_TRUE(loaded.pixels == image.pixels) << image.width;
    }
}

TEST_F(Images, GreyPaletteAndDeepPngsBecomeRgba) {
    const std::array<std::uint8_t, 2> grey{10, 200};
    EXPECT_THAT(read(png_row(PNG_FORMAT_GRAY, 2, grey.data())).pixels,
                testing::ElementsAre(Pixel{10, 10, 10, 255}, Pixel{200, 200, 200, 255}));
    EXPECT_THAT(read(png_row(PNG_FORMAT_GA, 1, grey.data())).pixels,
                testing::ElementsAre(Pixel{10, 10, 10, 200}));

    const std::array<Pixel, 2> palette{{{1, 2, 3, 0}, {4, 5, 6, 255}}};
    const std::array<std::uint8_t, 2> entries{1, 0};
    EXPECT_THAT(read(png_row(PNG_FORMAT_RGBA_COLORMAP, 2, entries.data(), palette.data())).pixels,
                testing::ElementsAre(palette[1], palette[0]));

    // This file declares a linear gamma, which must be ignored.
    const std::array<std::uint16_t, 3> deep{0x1010, 0x8080, 0xFFFF};
    EXPECT_THAT(read(png_row(PNG_FORMAT_LINEAR_RGB, 1, deep.data())).pixels,
                testing::ElementsAre(Pixel{0x10, 0x80, 0xFF, 0xFF}));
}

TEST_F(Images, ReadsJpegAndWebp) {
    const Image clear = noise(19, 11, false);
    EXPECT_EQ(read(webp_of(clear)).pixels, clear.pixels);

    const Image opaque = noise(19, 11, true);
    const Image loaded = read(jpeg_of(opaque));
    ASSERT_EQ(loaded.pixels.size(), opaque.pixels.size());
    for (std::size_t i = 0; i < 4 * opaque.pixels.size(); ++i) {
        EXPECT_NEAR(loaded.pixels[i / 4][i % 4], opaque.pixels[i / 4][i % 4], 4);
    }
}

TEST_F(Images, TruncatedFilesAreErrors) {
    const Image image = noise(19, 11, true);
    for (const std::string& bytes : {png_of(image), jpeg_of(image), webp_of(image)}) {
        for (std::size_t size = 0; size + 40 < bytes.size(); size += 37) {
            EXPECT_THAT([&] { read(bytes.substr(0, size)); }, fails_with("picture.dat: ")) << size;
        }
    }
}

TEST_F(Images, HeadersThatClaimTooMuchAreRefused) {
    const auto claiming = [&](char side_over_256) {
        std::string bytes = png_of(noise(1, 1, true));
        bytes[18] = bytes[22] = side_over_256;
        const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(&bytes[12]), 17);
        for (int i = 0; i < 4; ++i) bytes[29 + i] = static_cast<char>(checksum >> (24 - 8 * i));
        return bytes;
    };
    EXPECT_THAT([&] { read(claiming(100)); }, fails_with("25601 x 25601 pixels, but an image may have"));
    EXPECT_THAT([&] { read(claiming(32)); }, fails_with("too short for 8193 x 8193 pixels"));
}

TEST_F(Images, AFailedSaveLeavesNoFile) {
    EXPECT_THAT([&] { png_of(Image{2, 2, {}}); }, fails_with("2 x 2 cannot have 0 pixels"));
    EXPECT_THAT([&] { png_of(Image{}); }, fails_with("has 0 pixels"));
    EXPECT_THAT([&] { save_png(noise(1, 1, true), folder.path() / "absent/a.png"); },
                fails_with("cannot write"));
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace tetray::test
