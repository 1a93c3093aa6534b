// The header under a strict C99 compiler, and calls that cross from C.
#include "tetray/tetray.h"

static bool lies_beyond(void* distance, size_t ray, const TetrayHit* hit) {
    (void)ray;
    return hit->t > *(const float*)distance;
}

TetrayStatus intersect_beyond(TetrayScene scene, const TetrayRay* rays, size_t size, float distance,
                              TetrayHit* hits) {
    const TetrayFilter filter = {lies_beyond, &distance};
    return tetray_intersect(scene, (TetrayRays){.size = size, .packed = rays}, hits, &filter);
}

TetrayStatus set_culling_by_number(TetrayCopies copies, int culling) {
    return tetray_copies_set_culling(copies, (TetrayCulling)culling);
}
