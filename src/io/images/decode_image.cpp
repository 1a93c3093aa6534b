#include "io/images/decode_image.h"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <csetjmp>
#include <memory>
#include <string>

#include "core/fail.h"
#include "io/files.h"
#include "tetray/io.h"

namespace tetray {
namespace {

constexpr int bytes_per_pixel = 4;

/// Deflate cannot pack more than this many bytes into one.
constexpr double deflate_ratio = 1032;

/// A Huffman-coded JPEG spends at least one bit on each block of 8 x 8 pixels; this is twice that ratio.
constexpr double jpeg_pixels_per_byte = 1024;

const unsigned char* data_of(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* data_of(Image& image) {
    return reinterpret_cast<unsigned char*>(image.pixels.data());
}

/// Takes memory only if the header is believable. `capacity` is the most pixels that the file could hold.
Image allocate_image(std::uint32_t width, std::uint32_t height, double capacity) {
    const std::size_t count = std::size_t{width} * height;
    if (count == 0 || count > max_image_pixels) {
        fail("it has {} x {} pixels, but an image may have 1 to {}", width, height, max_image_pixels);
    }
    if (static_cast<double>(count) > capacity) {
        fail("truncated: the file is too short for {} x {} pixels", width, height);
    }
    return {width, height, decltype(Image::pixels)(count)};
}

/// libpng reports errors by a long jump, so whatever has a destructor is a member.
class PngDecoder {
public:
    explicit PngDecoder(std::string_view bytes) : unread_(bytes) {}
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;
    ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Image decode() {
        if (info_ == nullptr) throw std::bad_alloc();
        if (setjmp(png_jmpbuf(png_))) fail("damaged PNG: {}", error_);
        const double most_bits = 8 * deflate_ratio * static_cast<double>(unread_.size());
        png_set_read_fn(png_, this, read);
        png_read_info(png_, info_);
        image_ = allocate_image(png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                                most_bits / (png_get_channels(png_, info_) * png_get_bit_depth(png_, info_)));
        png_set_expand(png_);
        png_set_scale_16(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
        for (int passes = png_set_interlace_handling(png_); passes > 0; --passes) {
            for (std::size_t row = 0; row < image_.height; ++row) {
                png_read_row(png_, data_of(image_) + row * image_.width * bytes_per_pixel, nullptr);
            }
        }
        return std::move(image_);
    }

private:
    static void read(png_structp png, png_bytep destination, std::size_t count) {
        std::string_view& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
        if (count > unread.size()) png_error(png, "the file is truncated");
        unread.remove_prefix(unread.copy(reinterpret_cast<char*>(destination), count));
    }

    static void stop(png_structp png, png_const_charp message) {
        static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ = message;
        png_longjmp(png, 1);
    }

    static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

    std::string_view unread_;
    std::string error_;
    Image image_;
    png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, stop, ignore);
    png_infop info_ = png_create_info_struct(png_);
};

Image decode_jpeg(std::string_view bytes) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        if (status != 0) fail("damaged JPEG: {}", tjGetErrorStr2(decoder.get()));
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check(tjDecompressHeader3(decoder.get(), data_of(bytes), bytes.size(), &width, &height, &subsampling,
                              &color_space));
    Image image = allocate_image(width, height, jpeg_pixels_per_byte * static_cast<double>(bytes.size()));
    // Truncation is only a warning to libjpeg, which would fill the rest with grey.
    check(tjDecompress2(decoder.get(), data_of(bytes), bytes.size(), data_of(image), width, 0, height,
                        TJPF_RGBA, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    return image;
}

Image decode_webp(std::string_view bytes) {
    int width = 0;
    int height = 0;
    if (WebPGetInfo(data_of(bytes), bytes.size(), &width, &height) == 0) fail("damaged WebP header");
    // A few bytes of WebP can hold a plain image of any size.
    Image image = allocate_image(width, height, max_image_pixels);
    if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), data_of(image),
                           image.pixels.size() * bytes_per_pixel, width * bytes_per_pixel) == nullptr) {
        fail("damaged, truncated or animated WebP");
    }
    return image;
}

}  // namespace

Image decode_image(std::string_view bytes, std::string_view name) {
    try {
        if (bytes.starts_with("\x89PNG")) return PngDecoder(bytes).decode();
        if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes);
        if (bytes.starts_with("RIFF")) return decode_webp(bytes);
    } catch (const Error& error) {
        fail("{}: {}", name, error.what());
    }
    fail("{}: not a PNG, JPEG or WebP image", name);
}

Image load_image(const std::filesystem::path& path) {
    return decode_image(read_file(path), path.string());
}

}  // namespace tetray
