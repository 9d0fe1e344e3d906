#include "scenes/builtin/kit/shapes.h"

static const Color white = {1, 1, 1};

void shape_surface(Builder *builder, SurfaceFunction function, const void *data, int columns,
                   int rows) {
    const double step = 1e-4;
    uint32_t first = builder->vertex_count;
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            double s = (double)column / columns, t = (double)row / rows;
            Vertex vertex = function(data, s, t);
            /* Slopes are taken just inside the first and last rows, which may be single points. */
            double inside = mix(step, 1 - 2 * step, t);
            tw_dvec3 here = function(data, s, inside).position;
            tw_dvec3 right = tw_dvec3_sub(function(data, s + step, inside).position, here);
            tw_dvec3 up = tw_dvec3_sub(function(data, s, inside + step).position, here);
            vertex.normal = tw_dvec3_cross(right, up);
            builder_vertex(builder, vertex);
        }
    }
    builder_grid(builder, first, columns, rows);
}

static int cells_in(tw_dvec3 side, double cell) {
    return 1 + (int)(tw_dvec3_length(side) / cell * 0.999);
}

void shape_panel(Builder *builder, tw_dvec3 corner, tw_dvec3 right, tw_dvec3 up, double cell) {
    int columns = cells_in(right, cell), rows = cells_in(up, cell);
    tw_dvec3 u_axis = tw_dvec3_normalize(right), v_axis = tw_dvec3_normalize(up);
    tw_dvec3 normal = tw_dvec3_cross(u_axis, v_axis);
    uint32_t first = builder->vertex_count;
    for (int row = 0; row <= rows; row++) {
        tw_dvec3 start = vec_along(corner, up, (double)row / rows);
        for (int column = 0; column <= columns; column++) {
            tw_dvec3 point = vec_along(start, right, (double)column / columns);
            builder_vertex(builder, (Vertex){point, normal, tw_dvec3_dot(point, u_axis),
                                             -tw_dvec3_dot(point, v_axis), white});
        }
    }
    builder_grid(builder, first, columns, rows);
}

void shape_card(Builder *builder, tw_dvec3 foot, tw_dvec3 half_right, tw_dvec3 up) {
    tw_dvec3 normal = tw_dvec3_cross(half_right, up);
    uint32_t first = builder->vertex_count;
    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
            tw_dvec3 point = vec_along(vec_along(foot, up, row), half_right, 2 * column - 1);
            builder_vertex(builder, (Vertex){point, normal, column, 1 - row, white});
        }
    }
    builder_grid(builder, first, 1, 1);
}

void shape_box(Builder *builder, tw_dvec3 low, tw_dvec3 high, double cell) {
    tw_dvec3 size = tw_dvec3_sub(high, low);
    tw_dvec3 x = vec(size.x, 0, 0), y = vec(0, size.y, 0), z = vec(0, 0, size.z);
    tw_dvec3 back_x = vec(-size.x, 0, 0), back_z = vec(0, 0, -size.z);
    shape_panel(builder, vec(low.x, low.y, high.z), x, y, cell);
    shape_panel(builder, vec(high.x, low.y, high.z), back_z, y, cell);
    shape_panel(builder, vec(high.x, low.y, low.z), back_x, y, cell);
    shape_panel(builder, low, z, y, cell);
    shape_panel(builder, vec(low.x, high.y, high.z), x, back_z, cell);
    shape_panel(builder, low, x, z, cell);
}

/* The outward normal of the profile between a point and the next, as (radius, y, 0). */
static tw_dvec3 profile_normal(const ProfilePoint *point) {
    return tw_dvec3_normalize(vec(point[1].y - point[0].y, point[0].radius - point[1].radius, 0));
}

static void add_lathe_row(Builder *builder, const Lathe *lathe, const ProfilePoint *point,
                          tw_dvec3 normal, double girth, double v) {
    double sweep = lathe->sweep_degrees > 0 ? lathe->sweep_degrees : 360;
    for (int segment = 0; segment <= lathe->segments; segment++) {
        double degrees = lathe->start_degrees + sweep * segment / lathe->segments;
        tw_dvec3 out = vec_around(degrees, 1, 0);
        builder_vertex(builder, (Vertex){vec_along(vec(0, point->y, 0), out, point->radius),
                                         vec_along(vec(0, normal.y, 0), out, normal.x),
                                         girth * degrees / 360, v, color_gray(1 - point->shadow)});
    }
}

void shape_lathe(Builder *builder, Lathe lathe) {
    const double sharp_cosine = 0.45;
    double girth = 0, v = 0;
    for (int i = 0; i < lathe.point_count; i++) {
        girth = greater(girth, 2 * TW_PI * lathe.profile[i].radius);
    }
    bool row_is_shared = false;
    for (int i = 0; i + 1 < lathe.point_count; i++) {
        const ProfilePoint *point = &lathe.profile[i];
        tw_dvec3 normal = profile_normal(point);
        if (!row_is_shared) add_lathe_row(builder, &lathe, point, normal, girth, v);
        uint32_t first = builder->vertex_count - (uint32_t)lathe.segments - 1;
        tw_dvec3 next = i + 2 < lathe.point_count ? profile_normal(point + 1) : normal;
        row_is_shared = tw_dvec3_dot(normal, next) > sharp_cosine;
        if (row_is_shared) normal = tw_dvec3_add(normal, next);
        v -= radius_of(point[1].radius - point->radius, point[1].y - point->y);
        add_lathe_row(builder, &lathe, point + 1, normal, girth, v);
        builder_grid(builder, first, lathe.segments, 1);
    }
}

/* Sweeps an arc of a circle, whose center lies `radius` from the vertical through `center`. */
static void sweep_arc(Builder *builder, tw_dvec3 center, double radius, double arc_radius,
                      double arc_degrees, int segments, int rows) {
    uint32_t first = builder->vertex_count;
    for (int row = 0; row <= rows; row++) {
        double t = (double)row / rows;
        tw_dvec3 arc = vec_polar((t - 0.5) * arc_degrees, 1);
        for (int segment = 0; segment <= segments; segment++) {
            double s = (double)segment / segments;
            tw_dvec3 out = vec_around(360 * s, 1, 0);
            tw_dvec3 normal = vec_along(vec(0, arc.y, 0), out, arc.x);
            tw_dvec3 point = vec_along(vec_along(center, out, radius), normal, arc_radius);
            builder_vertex(builder, (Vertex){point, normal, s, 1 - t, white});
        }
    }
    builder_grid(builder, first, segments, rows);
}

void shape_sphere(Builder *builder, tw_dvec3 center, double radius, int segments) {
    sweep_arc(builder, center, 0, radius, 180, segments, (segments + 1) / 2);
}

void shape_torus(Builder *builder, double radius, double tube_radius, int segments, int sides) {
    sweep_arc(builder, vec(0, 0, 0), radius, tube_radius, 360, segments, sides);
}

void shape_rod(Builder *builder, tw_dvec3 from, tw_dvec3 to, double from_radius, double to_radius,
               int sides) {
    tw_dvec3 span = tw_dvec3_sub(to, from), axis = tw_dvec3_normalize(span);
    tw_dvec3 other = fabs(axis.z) < 0.9 ? vec(0, 0, 1) : vec(1, 0, 0);
    tw_dvec3 right = tw_dvec3_normalize(tw_dvec3_cross(axis, other));
    tw_dvec3 front = tw_dvec3_cross(right, axis);
    uint32_t first = builder->vertex_count;
    for (int end = 0; end < 2; end++) {
        for (int side = 0; side <= sides; side++) {
            tw_dvec3 turn = vec_around(360.0 * side / sides, 1, 0);
            tw_dvec3 normal = vec_along(tw_dvec3_scale(right, turn.x), front, turn.z);
            tw_dvec3 point = vec_along(end ? to : from, normal, end ? to_radius : from_radius);
            builder_vertex(builder, (Vertex){point, normal, (double)side / sides,
                                             -end * tw_dvec3_length(span), white});
        }
    }
    builder_grid(builder, first, sides, 1);
}

void shape_arch_wall(Builder *builder, ArchWall wall) {
    for (int facing = -1; facing <= 1; facing += 2) {
        uint32_t first = builder->vertex_count;
        for (int row = 0; row <= wall.rows; row++) {
            for (int column = -1; column <= wall.segments + 1; column++) {
                tw_dvec3 foot = vec_polar(180 - 180.0 * column / wall.segments, wall.radius);
                if (column < 0) foot = vec(-wall.width / 2, 0, 0);
                if (column > wall.segments) foot = vec(wall.width / 2, 0, 0);
                tw_dvec3 point = {wall.center.x + facing * foot.x,
                                  mix(wall.center.y + foot.y, wall.top, (double)row / wall.rows),
                                  wall.center.z + facing * wall.thickness / 2};
                builder_vertex(builder,
                               (Vertex){point, {0, 0, facing}, facing * point.x, -point.y, white});
            }
        }
        builder_grid(builder, first, wall.segments + 2, wall.rows);
    }
}

static uint32_t add_flat_vertex(Builder *builder, tw_dvec3 point) {
    return builder_vertex(builder, (Vertex){point, {0, 0, 1}, point.x, -point.y, white});
}

void shape_fan(Builder *builder, tw_dvec3 center, const tw_dvec3 *outline, int count) {
    uint32_t hub = add_flat_vertex(builder, center);
    for (int i = 0; i < count; i++) add_flat_vertex(builder, tw_dvec3_add(center, outline[i]));
    for (int i = 0; i < count; i++) {
        builder_triangle(builder, hub, hub + 1 + (uint32_t)i,
                         hub + 1 + (uint32_t)((i + 1) % count));
    }
}

void shape_ring(Builder *builder, tw_dvec3 center, double inner, double outer, int segments) {
    uint32_t first = builder->vertex_count;
    for (int row = 0; row < 2; row++) {
        for (int segment = 0; segment <= segments; segment++) {
            tw_dvec3 offset = vec_polar(360.0 * segment / segments, row ? inner : outer);
            add_flat_vertex(builder, tw_dvec3_add(center, offset));
        }
    }
    builder_grid(builder, first, segments, 1);
}
