#include "cli/command.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "core/fail.h"
#include "io/files.h"

namespace tetray::test {
namespace {

constexpr const char* square_start = R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "buffers": [{"uri": "square.bin", "byteLength": 128}],
    "bufferViews": [{"buffer": 0, "byteLength": 128}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]},
        {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR",
         "min": [0], "max": [2]},
        {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 2, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 104, "componentType": 5126, "count": 2, "type": "VEC3"}],)";

constexpr const char* grey = R"(
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0}}])";

constexpr const char* masked = R"(
    "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 0]}}])";

constexpr const char* clips = R"(, "animations": [
    {"name": "Rise", "samplers": [{"input": 1, "output": 2}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
    {"name": "Sink", "samplers": [{"input": 1, "output": 3}],
     "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])";

std::filesystem::path program() {
    const char* chosen = std::getenv("TETRAY_TEST_COMMAND");
    return std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : TETRAY_BUILT_COMMAND);
}

}  // namespace

Workshop::Workshop(DeviceKind device) : device_(device) {
    const std::string corners = bytes_of<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0});
    write("square.bin", corners + bytes_of<float>({0, 2}) + bytes_of<float>({0, 0, 0, 0, 0, 2}) +
                            bytes_of<float>({0, 0, 0, 0, 0, -2}));
    write("square.gltf", fmt::format("{}{}}}", square_start, grey));
    write("ghost.gltf", fmt::format("{}{}}}", square_start, masked));
    write("moving.gltf", fmt::format("{}{}{}}}", square_start, grey, clips));
}

Outcome Workshop::run(const std::string& arguments) const {
    std::istringstream stream(arguments);
    std::vector<std::string> words{program().string()};
    words.insert(words.end(), std::istream_iterator<std::string>(stream), {});
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    const ScratchFolder logs;
    const auto output = logs.write("output", "");
    const auto messages = logs.write("messages", "");
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(output.c_str(), O_WRONLY), STDOUT_FILENO);
        dup2(open(messages.c_str(), O_WRONLY), STDERR_FILENO);
        if (chdir(path().c_str()) == 0) execv(pointers[0], pointers.data());
        constexpr int not_started = 127;
        _exit(not_started);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) fail("cannot run {}", words[0]);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(output), read_file(messages)};
}

Outcome Workshop::succeed(const std::string& arguments) const {
    Outcome outcome = run(arguments + (device_ == DeviceKind::cuda ? " --device cuda" : " --device cpu"));
    if (outcome.status != 0)
        fail("{} {}: status {}: {}", program().string(), arguments, outcome.status, outcome.messages);
    return outcome;
}

std::vector<HitRow> Workshop::cast(const std::string& arguments, const std::string& rays) const {
    write("rays.csv", rays);
    succeed("cast --rays rays.csv -o hits.csv " + arguments);
    std::istringstream table(read("hits.csv"));
    std::string line;
    if (!std::getline(table, line) || line != "ray,t,instance,triangle,u,v") fail("wrong header: {}", line);
    std::vector<HitRow> rows;
    while (std::getline(table, line)) {
        std::istringstream fields(line);
        for (double& value : rows.emplace_back()) {
            std::string field;
            std::getline(fields, field, ',');
            value = std::stod(field);
        }
    }
    return rows;
}

std::vector<float> Workshop::render(const std::string& arguments) const {
    succeed("render -o picture.npy " + arguments);
    return npy_elements<float>(read("picture.npy"));
}

std::string Workshop::read(const std::string& name) const {
    return read_file(path() / name);
}

std::vector<std::string> Workshop::listing() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path())) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

std::string npy_file(const std::string& header, const std::string& data) {
    const auto length = static_cast<std::uint16_t>(header.size() + 1);
    return "\x93NUMPY" + bytes_of<char>({1, 0}) + bytes_of<std::uint16_t>({length}) + header + '\n' + data;
}

}  // namespace tetray::test
