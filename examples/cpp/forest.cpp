// Plants a forest in the wind, renders it to forest-cpp.png, and scans it with a lidar.
#include <tetray/io.h>
#include <tetray/render.h>
#include <tetray/sensors.h>

#include <algorithm>
#include <cstdio>

#include "spruce.h"

int main() try {
    constexpr int rows = 20;
    std::vector<tetray::Transform> places;
    for (int i = 0; i < rows * rows; ++i) {
        const int row = i / rows, column = i % rows;
        const float x = 6.0F * column - 57, z = 6.0F * row - 57, jitter = std::sin(static_cast<float>(i * i));
        places.push_back(tetray::Transform::place({x + jitter, 0, z}, {0, 0, 0}, {1, 1 + 0.3F * jitter, 1}));
    }
    const tetray::Model ground{
        .name = "ground",
        .mesh = {.positions = {{-500, 0, -500}, {-500, 0, 500}, {500, 0, 500}, {500, 0, -500}},
                 .triangles = {{0, 1, 2}, {0, 2, 3}}},
        .materials = {{.base_color = {0.3F, 0.27F, 0.14F, 1}}}};

    tetray::Scene scene;  // CUDA if there is a GPU, else the CPU.
    tetray::Copies forest = scene.add(tetray::bake(spruce()), places);
    scene.add(tetray::bake(ground));
    forest.set_wind({.sway = 0.1F}, 0.5);
    scene.commit();

    const tetray::Camera camera{.eye = {20, 16, 80}, .target = {0, 0, 30}};
    const tetray::Picture picture =
        tetray::render(scene, camera, {}, {.width = 480, .height = 270, .samples = 4});
    tetray::save_png(picture.to_image(), "forest-cpp.png");

    const std::vector<tetray::Lidar> lidars{{.poses = {{.position = {0, 2, 0}}}}};
    const std::vector<tetray::LidarPoint> points = tetray::scan_points(scene, lidars);
    const std::size_t on_trees =
        std::ranges::count_if(points, [&](const auto& point) { return point.instance < forest.size(); });
    std::printf("echoes from trees: %zu\nechoes from the ground: %zu\n", on_trees, points.size() - on_trees);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
