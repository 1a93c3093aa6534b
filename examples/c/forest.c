// Plants a forest in the wind, renders it to forest-c.png, and scans it with a lidar.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tetray/tetray.h>

enum { sides = 24, rings = 12, rows = 20, tree_count = rows * rows, width = 480, height = 270 };

static void check(TetrayStatus status) {
    if (status == TETRAY_OK) return;
    fprintf(stderr, "%s\n", tetray_last_error());
    exit(EXIT_FAILURE);
}

static TetrayAsset bake(const char* name, TetrayMesh mesh, TetrayVec4 color) {
    TetrayMaterial material = tetray_default_material();
    material.base_color = color;
    TetrayModel model;
    TetrayAsset asset;
    check(tetray_model_create(name, &mesh, &model));
    check(tetray_model_add_material(model, &material));
    check(tetray_bake(model, NULL, &asset));
    tetray_release(model);
    return asset;
}

// A spruce, 8 high: an outline of radii and heights, turned about the y axis.
static TetrayAsset make_tree(void) {
    const TetrayVec2 outline[rings] = {{0, 0},       {0.2F, 0},    {0.2F, 1.5F}, {2, 1.2F},
                                       {0.9F, 3},    {1.6F, 2.8F}, {0.6F, 4.6F}, {1.2F, 4.4F},
                                       {0.3F, 6.2F}, {0.7F, 6},    {0.3F, 7},    {0, 8}};
    TetrayVec3 positions[rings * sides];
    uint32_t triangles[(rings - 1) * sides * 6];
    uint32_t* index = triangles;
    for (uint32_t ring = 0; ring < rings; ++ring) {
        for (uint32_t side = 0; side < sides; ++side) {
            const float angle = 6.2831853F * (float)side / sides, radius = outline[ring].x;
            const uint32_t a = ring * sides + side, b = ring * sides + (side + 1) % sides;
            const uint32_t quad[6] = {a, a + sides, b, b, a + sides, b + sides};
            positions[a] = (TetrayVec3){radius * cosf(angle), outline[ring].y, radius * sinf(angle)};
            for (int i = 0; i < 6 && ring + 1 < rings; ++i) *index++ = quad[i];
        }
    }
    const TetrayMesh mesh = {.vertex_count = rings * sides,
                             .triangle_count = (rings - 1) * sides * 2,
                             .positions = positions,
                             .triangles = triangles};
    return bake("spruce", mesh, (TetrayVec4){0.08F, 0.25F, 0.07F, 1});
}

static TetrayAsset make_ground(void) {
    const TetrayVec3 corners[] = {{-500, 0, -500}, {-500, 0, 500}, {500, 0, 500}, {500, 0, -500}};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    const TetrayMesh mesh = {
        .vertex_count = 4, .triangle_count = 2, .positions = corners, .triangles = triangles};
    return bake("ground", mesh, (TetrayVec4){0.3F, 0.27F, 0.14F, 1});
}

static TetrayScene plant_forest(void) {
    const TetrayVec3 zero = {0, 0, 0}, one = {1, 1, 1};
    TetrayTransform places[tree_count];
    for (int i = 0; i < tree_count; ++i) {
        const int row = i / rows, column = i % rows;
        const float x = 6.0F * (float)column - 57, z = 6.0F * (float)row - 57, jitter = sinf((float)(i * i));
        places[i] = tetray_place((TetrayVec3){x + jitter, 0, z}, zero, (TetrayVec3){1, 1 + 0.3F * jitter, 1});
    }
    const TetrayTransform identity = tetray_place(zero, zero, one);
    TetrayWind wind = tetray_default_wind();
    wind.sway = 0.1F;

    TetrayAsset tree = make_tree(), ground = make_ground();
    TetrayScene scene;
    TetrayCopies forest;
    check(tetray_scene_create(NULL, &scene));  // CUDA if there is a GPU, else the CPU.
    check(tetray_scene_add(scene, tree, places, tree_count, &forest));
    check(tetray_scene_add(scene, ground, &identity, 1, NULL));
    check(tetray_copies_set_wind(forest, &wind, 0.5));
    check(tetray_scene_commit(scene, NULL, NULL));
    tetray_release(forest);  // The scene keeps what it uses.
    tetray_release(tree);
    tetray_release(ground);
    return scene;
}

static void render(TetrayScene scene) {
    static uint8_t rgba[width * height * 4];
    TetrayCamera camera = tetray_default_camera();
    camera.eye = (TetrayVec3){20, 16, 80};
    camera.target = (TetrayVec3){0, 0, 30};
    TetrayRenderOptions options = tetray_default_render_options();
    options.width = width;
    options.height = height;
    options.samples = 4;
    check(tetray_render(scene, &camera, NULL, &options, sizeof rgba / 4, NULL, rgba));
    check(tetray_save_png(width, height, rgba, "forest-c.png"));
}

static void scan(TetrayScene scene) {
    const TetraySensorPose pose = {.position = {0, 2, 0}, .forward = {0, 0, -1}, .up = {0, 1, 0}};
    TetrayLidar lidar = tetray_default_lidar();
    lidar.poses = &pose;
    TetrayRangeImages images = {.size = lidar.beam_count * lidar.columns};
    images.instances = malloc(images.size * sizeof(uint32_t));
    if (images.instances == NULL) exit(EXIT_FAILURE);
    check(tetray_scan(scene, &lidar, 1, &images, NULL));

    size_t on_trees = 0, on_ground = 0;
    for (size_t i = 0; i < images.size; ++i) {
        on_trees += images.instances[i] < tree_count;
        on_ground += images.instances[i] == tree_count;
    }
    printf("echoes from trees: %zu\nechoes from the ground: %zu\n", on_trees, on_ground);
    free(images.instances);
}

int main(void) {
    TetrayScene scene = plant_forest();
    render(scene);
    scan(scene);
    tetray_release(scene);
    return 0;
}
