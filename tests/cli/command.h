// Runs the real `tetray` program in a folder of fixtures.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/files.h"
#include "tetray/device.h"

namespace tetray::test {

struct Outcome {
    int status = -1;  ///< -1 if a signal ended the program.
    std::string output;
    std::string messages;
};

/// ray, t, instance, triangle, u, v.
using HitRow = std::array<double, 6>;

/// A folder that holds three models of the square [0, 1] x [0, 1] in the plane z = 0, with a diffuse
/// reflectance of 0.5. Triangle 0 is (0, 0), (1, 0), (1, 1), and triangle 1 is (0, 0), (1, 1), (0, 1).
///
/// - square.gltf is still.
/// - ghost.gltf is still, and alpha-masked away entirely.
/// - moving.gltf has two clips of 2 seconds: "Rise" puts it at z = time, and "Sink" at z = -time.
class Workshop : public ScratchFolder {
public:
    explicit Workshop(DeviceKind device = DeviceKind::cpu);

    /// Runs the program that `TETRAY_TEST_COMMAND` names, or else the one that was built with the tests.
    /// Arguments are separated by spaces.
    Outcome run(const std::string& arguments) const;

    /// Runs on this workshop's device, and throws unless that succeeds.
    Outcome succeed(const std::string& arguments) const;

    /// The rows that `tetray cast` writes for the CSV text `rays`.
    std::vector<HitRow> cast(const std::string& arguments, const std::string& rays) const;

    /// The values of the .npy picture that `tetray render` writes.
    std::vector<float> render(const std::string& arguments) const;

    std::string read(const std::string& name) const;

    /// Sorted names of all that the folder holds.
    std::vector<std::string> listing() const;

private:
    DeviceKind device_;
};

/// The bytes of a .npy file of version 1 with this header.
std::string npy_file(const std::string& header, const std::string& data);

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The elements of a .npy file of version 1: all that follows the line end of its header.
template <class T>
std::vector<T> npy_elements(const std::string& file) {
    const std::size_t start = file.find('\n', file.find('}')) + 1;
    std::vector<T> values((file.size() - start) / sizeof(T));
    file.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T), start);
    return values;
}

}  // namespace tetray::test
