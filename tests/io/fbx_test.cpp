// FBX hierarchies, skins, blend shapes and takes.
#include <iostream>

#include "animation/clip.h"
#include "formats_fixture.h"
#include "io/files.h"
#include "tetray/asset.h"

namespace tetray::test {
namespace {

using Fbx = FormatsFixture;
using PublicFbx = PublicFormatsFixture;

std::vector<Vec3> pose(const Model& model, std::size_t clip, double time) {
    const Rig& rig = model.rig;
    HostPose sampled;
    ClipTable(model).sample(std::array{Play{static_cast<std::uint32_t>(clip), 1, static_cast<float>(time)}},
                            sampled);
    const std::vector<Transform>& joints = sampled.joints;
    const std::vector<float>& weights = sampled.morph_weights;
    std::vector<Vec3> positions = model.mesh.positions;
    for (const MorphTarget& target : rig.morph_targets) {
        std::size_t vertex = target.first_vertex;
        for (const Vec3 offset : target.position_offsets)
            positions[vertex++] += offset * weights[target.weight];
    }
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        Vec3 sum{0, 0, 0};
        float total = 0;
        for (const auto [joint, weight] :
             Span(rig.influences).subspan(vertex * rig.influences_per_vertex, rig.influences_per_vertex)) {
            sum += joints[joint].point(positions[vertex]) * weight;
            total += weight;
        }
        if (total > 0) positions[vertex] = sum / total;
    }
    return positions;
}

/// The Hausdorff distance between the sets of vertices, as a fraction of the reference's diagonal.
float distance(const std::vector<Vec3>& posed, const std::vector<Vec3>& reference) {
    const auto one_way = [](const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
        float worst = 0;
        for (const Vec3 p : from) {
            float nearest = infinity;
            for (const Vec3 q : to) nearest = min(nearest, length(p - q));
            worst = max(worst, nearest);
        }
        return worst;
    };
    Box box;
    for (const Vec3 p : reference) box.grow(p);
    return max(one_way(posed, reference), one_way(reference, posed)) / length(box.extent());
}

/// Z is up and a unit is a metre. A triangle hangs from a node at x = 10, which a take of 2 seconds turns by
/// 90 degrees in its first second, about a pivot at y = 1. The texture is a PNG of one pixel.
constexpr std::string_view text_fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",100
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::arm", "Null" {
    Version: 232
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",10,0,0
      P: "RotationPivot", "Vector3D", "Vector", "",0,1,0
    }
  }
  Model: 3, "Model::leaf", "Mesh" {
    Version: 232
    Properties70: {
      P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,5
    }
  }
  Material: 4, "Material::paint", "" {
    ShadingModel: "lambert"
  }
  Texture: 5, "Texture::dot", "" {
    RelativeFilename: "art\dot.png"
  }
  Video: 6, "Video::dot", "Clip" {
    RelativeFilename: "art\dot.png"
    Content: , "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPgEpEDAABoAD1UCKP3AAAAAElFTkSuQmCC"
  }
  AnimationStack: 7, "AnimStack::Turn", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",92372316000
    }
  }
  AnimationLayer: 8, "AnimLayer::Base", "" {
  }
  AnimationCurveNode: 9, "AnimCurveNode::R", "" {
  }
  AnimationCurve: 10, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,90 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,2
  C: "OO",1,3
  C: "OO",4,3
  C: "OP",5,4, "DiffuseColor"
  C: "OO",6,5
  C: "OO",8,7
  C: "OO",9,8
  C: "OP",9,2, "Lcl Rotation"
  C: "OP",10,9, "d|Z"
}
)";

TEST_F(Fbx, NodesPivotsTakesAndEmbeddedTexturesAreReadInTheFilesOwnSpace) {
    const Model model = read("a.FBX", text_fbx);
    EXPECT_EQ(model.clips.at(0).name, "Turn");
    EXPECT_FLOAT_EQ(model.clips.at(0).duration(), 2);
    EXPECT_THAT(pose(model, 0, 0), ElementsAre(is_near(10, 0, 5), is_near(11, 0, 5), is_near(10, 1, 5)));
    EXPECT_THAT(pose(model, 0, 1.5), ElementsAre(is_near(11, 1, 5), is_near(11, 2, 5), is_near(10, 1, 5)));
    EXPECT_THAT(model.images.at(0).pixels.at(0), ElementsAre(10, 20, 30, 255));
    EXPECT_EQ(model.materials.at(0).base_color, (Vec4{1, 1, 1, 1}));
    EXPECT_THAT(warnings, ElementsAre());
    EXPECT_NO_THROW(bake(model));
}

TEST_F(Fbx, ATextFileThatIsCutIsRefused) {
    for (std::size_t size = 1; size + 1 < text_fbx.size(); size += 7)
        expect_error("a.fbx", text_fbx.substr(0, size), "");
}

TEST_F(PublicFbx, SkinsMatchThePosesThatMayaAndBlenderExported) {
    const auto expect_match = [](const std::string& fbx, std::size_t clip, double time,
                                 const std::string& obj) {
        const Model model = load(path_of(fbx));
        const Mesh reference = load(path_of(obj)).mesh;
        EXPECT_EQ(model.mesh.triangles.size(), reference.triangles.size());
        const float apart = distance(pose(model, clip, time), reference.positions);
        std::cout << fbx << " is " << apart << " of the diagonal from " << obj << '\n';
        EXPECT_LT(apart, 1e-5F);
        EXPECT_GT(distance(pose(model, clip, time + 1 / 24.0), reference.positions), 1e-3F);
        EXPECT_NO_THROW(bake(model));
    };
    expect_match("maya_kenney_character_7700_binary.fbx", 0, 9 / 24.0, "maya_kenney_character_9.obj");
    expect_match("blender_279_sausage_7400_binary.fbx", 1, 15 / 24.0, "blender_279_sausage_spin_15.obj");
}

TEST_F(PublicFbx, BlendShapesFollowTheirOwnKeys) {
    const Model model = load(path_of("maya_blend_shape_cube_7700_ascii.fbx"));
    // The take starts at frame 1. One shape narrows the top in x, and is off at frame 24; the other narrows
    // it in z, and is off at frame 40.
    const auto top_at = [&](int frame) {
        Box top;
        for (const Vec3 p : pose(model, 0, (frame - 1) / 24.0)) {
            if (p.y > 0) top.grow(p);
        }
        return top.upper;
    };
    EXPECT_THAT(top_at(1), is_near(0.5 - 0.316956, 0.5, 0.5 - 0.283916));
    EXPECT_NEAR(top_at(24).x, 0.5, 1e-6);
    EXPECT_NEAR(top_at(40).z, 0.5, 1e-6);
    EXPECT_THAT(top_at(100), is_near(0.5 - 0.316956, 0.5, 0.5 - 0.283916));
    EXPECT_FLOAT_EQ(model.clips[0].duration(), 119 / 24.0F);
}

TEST_F(PublicFbx, ABinaryFileThatIsCutIsRefused) {
    const std::string bytes = read_file(path_of("blender_279_sausage_7400_binary.fbx"));
    for (std::size_t size = 10; size + 200 < bytes.size(); size += 997)
        expect_error("a.fbx", bytes.substr(0, size), "cut short");
}

}  // namespace
}  // namespace tetray::test
