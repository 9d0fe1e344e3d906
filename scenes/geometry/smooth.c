/* Normals for a mesh that has none. A corner's normal is the mean, weighted by area, of the faces
   at its position that it is smoothed with. The order of each sum shows in users' goldens: it is
   from the last face to the first. */
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "scenes/geometry/geometry.h"
#include "scenes/geometry/split.h"
#include "scenes/geometry/weld.h"

/* Faces are smoothed together if the cosine between them is at least `crease`. So are any two that
   are within half of that angle of one direction, which `gentle` tests with some room to spare. */
typedef struct AngleLimit {
    double crease, gentle;
} AngleLimit;

/* Without a group it is just under 60 degrees, so that a hexagonal prism keeps its edges. In a
   group it is 150, since the normals of faces that fold back on each other would cancel. */
static AngleLimit limit_of(uint32_t group) {
    return group == SMOOTH_BY_ANGLE ? (AngleLimit){0.52, 0.875} : (AngleLimit){-0.866, 0.27};
}

/* The work at a crease is the square of its faces, so one with more than this is left flat. */
enum { MAX_SMOOTHED_FACES = 256 };

typedef struct Face {
    tw_dvec3 direction;
    double area;
    uint32_t group;
} Face;

/* What meets at one position. */
typedef struct Meeting {
    tw_dvec3 sum;
    uint32_t face_count, group;
    uint32_t last_corner; /* plus one, of the list that is made at a crease */
    bool creased;         /* its corners may need different normals */
} Meeting;

typedef struct Smoothing {
    ScenePrimitive *primitive;
    const uint32_t *groups;
    uint32_t *places;  /* by vertex: the first vertex at its position */
    Meeting *meetings; /* by such a first vertex */
} Smoothing;

static uint32_t group_of(const Smoothing *smoothing, uint32_t triangle) {
    return smoothing->groups ? smoothing->groups[triangle] : SMOOTH_BY_ANGLE;
}

static inline Face measure_face(const Smoothing *smoothing, uint32_t triangle) {
    const tw_dvec3 normal = geometry_face_normal(smoothing->primitive, triangle);
    Face face = {.group = group_of(smoothing, triangle)};
    if (!geometry_has_direction(normal)) return face;
    face.area = tw_dvec3_length(normal);
    face.direction = tw_dvec3_scale(normal, 1 / face.area);
    return face;
}

static Meeting *meeting_at(const Smoothing *smoothing, uint32_t corner) {
    return &smoothing->meetings[smoothing->places[smoothing->primitive->indices[corner]]];
}

/* Most positions of most meshes have no crease, and so one sum for all their corners. */
static void add_up_faces(const Smoothing *smoothing) {
    for (uint32_t triangle = smoothing->primitive->triangle_count; triangle-- > 0;) {
        const Face face = measure_face(smoothing, triangle);
        for (uint32_t i = 0; i < 3; i++) {
            Meeting *meeting = meeting_at(smoothing, triangle * 3 + i);
            if (meeting->face_count++ == 0) meeting->group = face.group;
            meeting->creased |= face.group != meeting->group || face.group == SMOOTH_NEVER;
            meeting->sum = tw_dvec3_add(meeting->sum, tw_dvec3_scale(face.direction, face.area));
        }
    }
}

/* Gives each vertex the normal of that sum, and returns whether any position has a crease. */
static bool find_creases(const Smoothing *smoothing) {
    ScenePrimitive *primitive = smoothing->primitive;
    bool found = false;
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        Meeting *meeting = &smoothing->meetings[smoothing->places[i]];
        geometry_store_normal(primitive->normals, i, meeting->sum);
        meeting->creased |= meeting->face_count > 0 && !geometry_has_direction(meeting->sum);
        meeting->creased |=
            meeting->group == SMOOTH_BY_ANGLE && meeting->face_count > MAX_SMOOTHED_FACES;
        found |= meeting->creased;
    }
    for (uint32_t triangle = 0; triangle < primitive->triangle_count; triangle++) {
        const tw_dvec3 normal = geometry_face_normal(primitive, triangle);
        const double least =
            limit_of(group_of(smoothing, triangle)).gentle * tw_dvec3_length(normal);
        for (uint32_t corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
            if (!(tw_dvec3_dot(normal, scene_vector(primitive->normals,
                                                    primitive->indices[corner])) < least))
                continue;
            meeting_at(smoothing, corner)->creased = found = true;
        }
    }
    return found;
}

static bool are_smoothed_together(const Face *own, const Face *other) {
    if (own->group != other->group || own->group == SMOOTH_NEVER) return false;
    return !(own->area > 0) ||
           tw_dvec3_dot(own->direction, other->direction) >= limit_of(own->group).crease;
}

/* The corners at the position are a list through `earlier`, which holds each plus one. */
static void smooth_crease(const Smoothing *smoothing, const Meeting *meeting,
                          const uint32_t *earlier, float *normals) {
    Face faces[MAX_SMOOTHED_FACES];
    uint32_t count = 0;
    const bool flat = meeting->face_count > MAX_SMOOTHED_FACES;
    for (uint32_t at = meeting->last_corner; at && !flat; at = earlier[at - 1])
        faces[count++] = measure_face(smoothing, (at - 1) / 3);
    for (uint32_t at = meeting->last_corner, k = 0; at; at = earlier[at - 1], k++) {
        const Face own = k < count ? faces[k] : measure_face(smoothing, (at - 1) / 3);
        tw_dvec3 sum = {0};
        for (uint32_t i = 0; i < count; i++) {
            if (!are_smoothed_together(&own, &faces[i])) continue;
            sum = tw_dvec3_add(sum, tw_dvec3_scale(faces[i].direction, faces[i].area));
        }
        geometry_store_normal(normals, at - 1, geometry_has_direction(sum) ? sum : own.direction);
    }
}

static bool split_creases(const Smoothing *smoothing) {
    ScenePrimitive *primitive = smoothing->primitive;
    const uint32_t corners = primitive->triangle_count * 3;
    uint32_t *earlier = pages_allocate_zeroed(corners, sizeof *earlier);
    float *normals = pages_allocate_zeroed(corners, 3 * sizeof *normals); /* by corner */
    bool done = earlier && normals;
    for (uint32_t corner = 0; done && corner < corners; corner++) {
        Meeting *meeting = meeting_at(smoothing, corner);
        if (meeting->creased) {
            earlier[corner] = meeting->last_corner;
            meeting->last_corner = corner + 1;
        } else {
            memcpy(normals + (size_t)corner * 3,
                   primitive->normals + (size_t)primitive->indices[corner] * 3,
                   3 * sizeof *normals);
        }
    }
    for (uint32_t i = 0; done && i < primitive->vertex_count; i++) {
        if (smoothing->meetings[i].creased)
            smooth_crease(smoothing, &smoothing->meetings[i], earlier, normals);
    }
    done = done && geometry_split(primitive, (CornerValues){normals, 3, 1}, &primitive->normals);
    free(earlier);
    free(normals);
    return done;
}

bool geometry_smooth_groups(ScenePrimitive *primitive, const uint32_t *groups) {
    if (!primitive->vertex_count) return true;
    const Smoothing smoothing = {primitive, groups,
                                 geometry_weld(primitive->positions, primitive->vertex_count, 3),
                                 pages_allocate_zeroed(primitive->vertex_count, sizeof(Meeting))};
    primitive->normals = pages_allocate_zeroed(primitive->vertex_count, 3 * sizeof(float));
    bool done = smoothing.places && smoothing.meetings && primitive->normals;
    if (done) add_up_faces(&smoothing);
    done = done && (!find_creases(&smoothing) || split_creases(&smoothing));
    free(smoothing.places);
    free(smoothing.meetings);
    return done;
}

bool geometry_smooth_normals(ScenePrimitive *primitive) {
    return geometry_smooth_groups(primitive, NULL);
}
