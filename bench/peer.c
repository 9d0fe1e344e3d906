#include "bench/peer.h"

typedef struct PeerView {
    tw_dmat4 world_to_clip;
    tw_dmat4 world_to_eye; /* a translation alone */
} PeerView;

static void set_columns(float columns[16], tw_dmat4 matrix) {
    for (int i = 0; i < 16; i++) columns[i] = (float)matrix.m[i % 4][i / 4];
}

/* Whether the whole box lies beyond one side of the view. */
static bool is_out_of_view(const SceneBox *box, const tw_dmat4 *to_clip) {
    const double *last = to_clip->m[3];
    int beyond = 0xF;
    for (unsigned corner = 0; corner < 8; corner++) {
        tw_dvec3 point = scene_box_corner(box, corner), clip = tw_dmat4_point(to_clip, point);
        double w = tw_dvec3_dot((tw_dvec3){last[0], last[1], last[2]}, point) + last[3];
        beyond &= (clip.x < -w) | (clip.x > w) << 1 | (clip.y < -w) << 2 | (clip.y > w) << 3;
    }
    return beyond;
}

static bool draw_item(const Peer *peer, const PeerView *view, DrawItem item, GlslPass pass,
                      tw_error *error) {
    const tw_dmat4 *world = &peer->scene->nodes[item.node].world;
    const ScenePrimitive *mesh = &peer->scene->primitives[item.primitive];
    tw_dmat4 to_clip = tw_dmat4_multiply(view->world_to_clip, *world);
    if (!mesh->triangle_count || is_out_of_view(&mesh->bounds, &to_clip)) return true;

    const uint32_t program = peer->uploaded.primitive_programs[item.primitive][pass];
    ApiDraw draw = {
        .mesh = item.primitive,
        .material = mesh->material,
        .program = program,
        .glsl = &peer->uploaded.programs[program],
        .index_count = mesh->triangle_count * 3,
        .double_sided = peer->scene->materials[mesh->material].double_sided,
        .mirrored = tw_dmat4_determinant(world) < 0,
    };
    set_columns(draw.transforms.to_clip, to_clip);
    set_columns(draw.transforms.to_world, tw_dmat4_multiply(view->world_to_eye, *world));
    set_columns(draw.transforms.for_normals, tw_dmat4_for_normals(world));
    draw.transforms.handedness = draw.mirrored ? -1 : 1;
    return api_draw(peer->api, &draw, error);
}

static bool draw_phase(const Peer *peer, const PeerView *view, ApiPhase phase, tw_error *error) {
    static const GlslPass passes[API_PHASE_COUNT] = {
        [API_SOLID] = GLSL_FORWARD,
        [API_DEPTH] = GLSL_DEPTH,
        [API_AFTER_DEPTH] = GLSL_AFTER_DEPTH,
        [API_BLENDED] = GLSL_FORWARD,
    };
    const DrawOrder *order = &peer->order;
    const uint32_t first = phase == API_BLENDED ? order->solid_count : 0,
                   end = phase == API_BLENDED ? order->count : order->solid_count;
    api_set_phase(peer->api, phase);
    for (uint32_t i = first; i < end; i++) {
        if (!draw_item(peer, view, order->items[i], passes[phase], error)) return false;
    }
    return true;
}

static bool draw_solid_items(const Peer *peer, const PeerView *view, tw_error *error) {
    if (!peer->prepass) return draw_phase(peer, view, API_SOLID, error);
    return draw_phase(peer, view, API_DEPTH, error) &&
           draw_phase(peer, view, API_AFTER_DEPTH, error);
}

static bool draw(void *self, const Camera *camera, tw_error *error) {
    Peer *peer = self;
    PeerView view = {
        tw_dmat4_multiply(camera_projection(camera, peer->aspect), camera_view(camera)),
        tw_dmat4_translation(tw_dvec3_scale(camera->eye, -1))};
    draw_order_sort(&peer->order, peer->scene, camera);
    return api_begin_frame(peer->api, error) && draw_solid_items(peer, &view, error) &&
           draw_phase(peer, &view, API_BLENDED, error) && api_end_frame(peer->api, error);
}

static bool take(void *self, FrameResult *frame, tw_error *error) {
    (void)self;
    (void)error;
    *frame = (FrameResult){0};
    return true;
}

static bool read_back(void *self, FrameResult *frame, tw_error *error) {
    Peer *peer = self;
    return api_read(peer->api, &frame->whole.pixels, error);
}

bool peer_open(Peer *peer, const Player *player, bool for_prepass, tw_error *error) {
    const RenderOptions *render = &player->request->render;
    *peer = (Peer){.scene = &player->scene,
                   .aspect = (double)render->width / render->height,
                   .drawer = {.self = peer, .submit = draw, .take = take, .read_back = read_back}};
    if (render->background[3] != 255)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "the peer needs an opaque --background");
    if (!draw_order_init(&peer->order, peer->scene, error)) return false;
    ApiDesc desc = upload_count_objects(peer->scene);
    desc.request = player->request;
    desc.draws = 2 * (size_t)peer->order.most;
    for (int i = 0; i < 3; i++)
        desc.background[i] = (float)tw_srgb_to_linear(render->background[i] / 255.0);
    return api_open(&peer->api, &desc, error) &&
           upload_scene(&peer->uploaded, peer->api, peer->scene, render, for_prepass, error);
}

void peer_close(Peer *peer) {
    draw_order_free(&peer->order);
    upload_free(&peer->uploaded);
    api_close(peer->api);
}
