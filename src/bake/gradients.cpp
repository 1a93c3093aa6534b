#include <algorithm>
#include <glm/matrix.hpp>

#include "bake/cage.h"
#include "core/glm_bridge.h"

namespace tetray {

Gradients fit_gradients(Span<const Vec3> rest_vertices, Span<const Tetrahedron> tetrahedra) {
    std::vector<std::vector<std::uint32_t>> neighbors(rest_vertices.size());
    for (const Tetrahedron& tetrahedron : tetrahedra) {
        for (const std::uint32_t from : tetrahedron) {
            for (const std::uint32_t to : tetrahedron) {
                auto& known = neighbors[from];
                if (to != from && std::ranges::find(known, to) == known.end()) known.push_back(to);
            }
        }
    }

    Gradients gradients{{0}, {}};
    for (std::size_t vertex = 0; vertex < rest_vertices.size(); ++vertex) {
        const auto edge_to = [&](std::uint32_t to) {
            return to_glm(rest_vertices[to]) - to_glm(rest_vertices[vertex]);
        };
        glm::dmat3 moments(0);
        for (const std::uint32_t to : neighbors[vertex])
            moments += glm::outerProduct(edge_to(to), edge_to(to));
        const glm::dmat3 inverse = glm::inverse(moments);
        for (const std::uint32_t to : neighbors[vertex])
            gradients.terms.push_back({to, from_glm(inverse * edge_to(to))});
        gradients.starts.push_back(gradients.terms.size());
    }
    return gradients;
}

}  // namespace tetray
