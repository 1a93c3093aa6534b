#include "arrays.h"

#include <fmt/ranges.h>
#include <nanobind/stl/string_view.h>

#if TETRAY_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace tetray::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct Type {
    const char* name;
    Code code;
    std::uint8_t bytes;

    nb::dlpack::dtype dtype() const {
        return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * bytes), 1};
    }
};

const Type& type_of(Number number) {
    static constexpr Type types[]{{"bool", Code::Bool, 1},     {"uint8", Code::UInt, 1},
                                  {"uint16", Code::UInt, 2},   {"int16", Code::Int, 2},
                                  {"int32", Code::Int, 4},     {"int64", Code::Int, 8},
                                  {"float32", Code::Float, 4}, {"float64", Code::Float, 8}};
    return types[static_cast<int>(number)];
}

// These are never released. An import may let go of the GIL, so no static's guard may be held over it.
nb::handle imported(nb::handle& cache, const char* module, const char* member) {
    if (!cache) cache = nb::object(nb::module_::import_(module).attr(member)).release();
    return cache;
}

nb::handle numpy_library() {
    static nb::handle cache;
    return imported(cache, "tetray._arrays", "NUMPY");
}

nb::handle numpy_array_type() {
    static nb::handle cache;
    return imported(cache, "numpy", "ndarray");
}

nb::object helper(const char* name) {
    return nb::module_::import_("tetray._arrays").attr(name);
}

/// A NumPy scalar, in a tenth of the time that it takes through an array.
template <class T>
nb::object scalar(const void* number, const char* type) {
    static nb::handle cache;
    return imported(cache, "numpy", type)(*static_cast<const T*>(number));
}

bool is_compact(const nb::ndarray<nb::ro>& view) {
    std::int64_t stride = 1;
    for (std::size_t axis = view.ndim(); axis-- > 0; stride *= view.shape_ptr()[axis]) {
        if (view.shape(axis) != 1 && view.stride(axis) != stride) return view.size() == 0;
    }
    return true;
}

/// The type that an array is read as, and whether it has that already.
std::pair<Number, bool> choose_type(const Array& array, Number wanted) {
    const auto code = static_cast<Code>(array.view.dtype().code);
    const std::size_t bytes = array.view.itemsize();
    const bool is_integer = code == Code::Int || code == Code::UInt;
    const auto refuse = [&](const char* expected) {
        const nb::object dtype = nb::getattr(array.source, "dtype", nb::str("another type"));
        wrong_type("{} must hold {}, not {}", array.name, expected, nb::str(dtype).c_str());
    };
    if (wanted == Number::uint8 && array.view.dtype() != type_of(wanted).dtype()) refuse("uint8");
    if (wanted == Number::int32) {
        if (!is_integer && array.view.size() != 0) refuse("integers");
        if (bytes > 4 && !array.library.on_gpu) helper("check_fits_32_bits")(array.source, array.name);
        return {wanted, is_integer && bytes == 4};
    }
    if (!is_integer && code != Code::Float && code != Code::Bfloat) refuse("real numbers");
    if (wanted == Number::real) wanted = bytes >= (is_integer ? 4 : 8) ? Number::float64 : Number::float32;
    return {wanted, array.view.dtype() == type_of(wanted).dtype()};
}

/// Large blocks of host memory are used again, since the first touch of a page costs as much as tracing its
/// rays. The GIL guards it.
class Recycler {
public:
    struct Memory {
        std::shared_ptr<void> data;
        std::size_t bytes;
    };

    static Recycler& only() {
        static auto* const recycler = new Recycler;
        return *recycler;
    }

    Memory take(std::size_t bytes) {
        const auto fits = [&](const Memory& each) { return each.bytes >= bytes && each.bytes / 2 <= bytes; };
        const auto found = std::ranges::find_if(spare_, fits);
        // A little more serves the next of a series that differ slightly.
        if (found == spare_.end()) return {host_.allocate(bytes + bytes / 16), bytes + bytes / 16};
        Memory memory = std::move(*found);
        spare_.erase(found);
        return memory;
    }

    void give_back(Memory memory) {
        if (memory.bytes < least_bytes || memory.bytes > most_bytes) return;
        spare_.insert(spare_.begin(), std::move(memory));
        std::size_t total = 0;
        const auto is_over = [&](const Memory& each) { return (total += each.bytes) > most_bytes; };
        spare_.erase(std::ranges::find_if(spare_, is_over), spare_.end());
    }

private:
    static constexpr std::size_t least_bytes = 1 << 20, most_bytes = 256 << 20;

    Device host_{{.kind = DeviceKind::cpu}};
    std::vector<Memory> spare_;
};

void free_on_host(void* pointer) noexcept {
    const std::unique_ptr<Recycler::Memory> memory(static_cast<Recycler::Memory*>(pointer));
    Recycler::only().give_back(std::move(*memory));
}

void free_on_gpu(void* pointer) noexcept {
#if TETRAY_HAS_CUDA
    // A borrower may let go while its kernels still read, on any stream.
    cudaDeviceSynchronize();
#endif
    delete static_cast<std::shared_ptr<void>*>(pointer);
}

}  // namespace

std::size_t size_of(const Shape& shape) {
    std::size_t size = 1;
    for (const std::size_t length : shape) {
        if (__builtin_mul_overflow(size, length, &size)) throw std::bad_alloc();
    }
    return size;
}

nb::object to_tuple(const Shape& shape) {
    nb::list lengths;
    for (const std::size_t length : shape) lengths.append(length);
    return nb::tuple(lengths);
}

std::string to_text(const Shape& shape) {
    return nb::repr(to_tuple(shape)).c_str();
}

std::size_t Element::bytes() const {
    return type_of(number).bytes * std::max<std::size_t>(width, 1);
}

nb::object Library::operator[](const char* member) const {
    return (object ? nb::handle(object) : numpy_library()).attr(member);
}

nb::object Library::shifted(nb::object positions, Vec3d offset) const {
    if (offset == Vec3d{0, 0, 0}) return positions;
    return (*this)["shifted"](positions, nb::make_tuple(offset.x, offset.y, offset.z));
}

void Array::refuse_shape(std::string_view expected) const {
    wrong_value("{} must have the shape {}, but has {}", name, expected, to_text(shape()));
}

Block Block::of(const Array& array) {
    Block block{array.shape(), array.view.itemsize(), array.library, const_cast<void*>(array.view.data())};
    block.item_bytes *= block.shape.back();
    block.shape.pop_back();
    block.owner =
        nb::capsule(new Array(array), [](void* held) noexcept { delete static_cast<Array*>(held); });
    if (nb::cast<bool>(array.library["allocates"])) block.native = array.source;
    return block;
}

nb::object Block::field(Element element, std::size_t offset) const {
    if (shape.empty() && element.width == 0 && !library.object) {
        const std::byte* number = static_cast<const std::byte*>(data) + offset;
        if (element.number == Number::boolean) return scalar<std::uint8_t>(number, "bool_");
        if (element.number == Number::int32) return scalar<std::int32_t>(number, "int32");
        if (element.number == Number::float32) return scalar<float>(number, "float32");
    }
    const Type& type = type_of(element.number);
    const std::size_t first = offset / type.bytes, numbers = item_bytes / type.bytes;
    Shape lengths = shape;
    lengths.push_back(numbers);
    std::vector<std::int64_t> strides(lengths.size(), 1);
    for (std::size_t axis = shape.size(); axis-- > 0;) strides[axis] = strides[axis + 1] * lengths[axis + 1];
    const auto view = [&]<class Kind>(Kind /*kind*/, std::size_t bytes_in) {
        const int device = library.on_gpu ? nb::device::cuda::value : nb::device::cpu::value;
        return nb::cast(nb::ndarray<Kind>(static_cast<std::byte*>(data) + bytes_in, lengths.size(),
                                          lengths.data(), owner, strides.data(), type.dtype(), device));
    };
    if (library.on_gpu && !nb::cast<bool>(library["takes_strides"])) {
        const nb::object index =
            element.width == 0 ? nb::cast(first) : nb::slice(first, first + element.width);
        return library["field"](native ? native : view(nb::array_api{}, 0), type.name, to_tuple(lengths),
                                index);
    }
    lengths.back() = element.width;
    if (element.width == 0) lengths.pop_back();
    nb::object strided = library.on_gpu ? view(nb::array_api{}, offset) : view(nb::numpy{}, offset);
    return library.object ? library["wrap"](strided) : strided;
}

nb::object host_array(const void* data, Shape shape, Element element, nb::handle owner) {
    static constexpr double nothing = 0;
    if (element.width != 0) shape.push_back(element.width);
    return nb::cast(nb::ndarray<nb::numpy, nb::ro>(data != nullptr ? data : &nothing, shape.size(),
                                                   shape.data(), owner, nullptr,
                                                   type_of(element.number).dtype(), nb::device::cpu::value));
}

void Call::follow(const Library& library, std::string_view name) {
    if (library.on_gpu && device_ != nullptr && device_->info().kind != DeviceKind::cuda) {
        wrong_value(
            "{} is on the GPU, but the scene is on the CPU; move it to the host, or use device=\"cuda\"",
            name);
    }
    if (on_gpu() || !library.object) return;
    library_ = library;
    if (on_gpu()) stream_ = nb::cast<std::uintptr_t>(library["stream"]());
}

void Call::follow(nb::handle like) {
    if (!like.is_none()) open(like, "like");
}

Array Call::open(nb::handle value, std::string_view name) {
    Array array{name, nb::borrow(value)};
    if (value.type().is(numpy_array_type()) && nb::try_cast(value, array.view, false)) return array;
    const nb::object adopted = helper("adopt")(value, name);
    const nb::object library = adopted[1];
    array.source = adopted[0];
    if (!library.is(numpy_library())) array.library = {library, nb::cast<bool>(library.attr("on_gpu"))};
    if (array.library.on_gpu && downloads_) return open(array.library["to_host"](array.source), name);
    follow(array.library, name);
    if (!nb::try_cast(array.library["export"](array.source, stream_), array.view, false))
        wrong_type("{} must be an array that DLPack can carry", name);
    return array;
}

Array Call::converted(const Array& array, Number number) {
    return open(array.library["converted"](array.source, type_of(number).name), array.name);
}

Array Call::read(const Array& array, Number number, bool needs_compact) {
    const auto [chosen, has_it] = choose_type(array, number);
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(array.view.data()) % array.view.itemsize() == 0;
    if (has_it && is_aligned && (!needs_compact || is_compact(array.view))) return array;
    Array copy = converted(array, chosen);
    // JAX has no float64 unless that is turned on.
    if (!choose_type(copy, number).second || !is_compact(copy.view))
        wrong_type("{} must be a compact array of {}", array.name, type_of(chosen).name);
    return copy;
}

Array Call::strided(nb::handle value, std::string_view name, Number number) {
    return read(open(value, name), number, false);
}

Array Call::compact(nb::handle value, std::string_view name, Number number) {
    return read(open(value, name), number, true);
}

Array Call::matrices(nb::handle value, std::string_view name, Number number) {
    const Array array = open(value, name);
    const Shape shape = array.shape();
    const std::size_t rows = shape.size() >= 2 && shape.back() == 4 ? shape.end()[-2] : 0;
    if (rows == 3) return read(array, number, true);
    if (rows != 4) array.refuse_shape("(..., 3, 4) or (..., 4, 4)");
    const nb::handle library = array.library.object ? nb::handle(array.library.object) : numpy_library();
    return compact(helper("upper_rows")(array.source, library, name), name, number);
}

Block Call::allocate(Shape shape, std::size_t item_bytes) const {
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(size_of(shape), item_bytes, &bytes) || bytes > PTRDIFF_MAX)
        throw std::bad_alloc();
    Block block{std::move(shape), item_bytes, library_};
    if (!on_gpu()) {
        auto* memory = new Recycler::Memory(Recycler::only().take(bytes));
        block.owner = nb::capsule(memory, free_on_host);
        block.data = memory->data.get();
    } else if (nb::cast<bool>(library_["allocates"])) {
        const nb::object made = library_["empty"](bytes);
        block.owner = block.native = made[0];
        block.data = PyLong_AsVoidPtr(nb::object(made[1]).ptr());
    } else {
        // An empty array still needs an address on the GPU.
        auto* memory =
            new std::shared_ptr<void>(run([&] { return device_->allocate(std::max(bytes, item_bytes)); }));
        block.owner = nb::capsule(memory, free_on_gpu);
        block.data = memory->get();
    }
    return block;
}

}  // namespace tetray::python
