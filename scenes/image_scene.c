#include "scenes/image_scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "images/image.h"
#include "scenes/allowance.h"

bool image_scene_accepts(const char *path) {
    static const char *const extensions[] = {".png",  ".jpg", ".jpeg", ".webp",
                                             ".astc", ".ktx", ".ktx2"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (file_has_extension(path, extensions[i])) return true;
    }
    return false;
}

static void *copy_of(const void *bytes, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

/* In the plane z = 0, one unit a texel, so that every corner is exact. */
static bool add_rectangle(Scene *scene, uint32_t width, uint32_t height, ImageOrientation turn,
                          tw_error *error) {
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    float uvs[8];
    for (int corner = 0; corner < 4; corner++) {
        const bool right = corner == 1 || corner == 2, bottom = corner < 2;
        uvs[2 * corner + turn.transpose] = right != turn.flip_x ? 1 : 0;
        uvs[2 * corner + !turn.transpose] = bottom != turn.flip_y ? 1 : 0;
    }
    float x = (float)width / 2, y = (float)height / 2;
    float positions[] = {-x, -y, 0, x, -y, 0, x, y, 0, -x, y, 0};
    SceneNode *node = scene_add_node(scene, "image", SCENE_NONE);
    ScenePrimitive *rectangle = scene_add_primitive(scene);
    if (!node || !rectangle) return TW_OUT_OF_MEMORY(error);
    node->primitive_count = 1;
    *rectangle = (ScenePrimitive){
        .vertex_count = 4,
        .triangle_count = 2,
        .indices = copy_of(indices, sizeof indices),
        .positions = copy_of(positions, sizeof positions),
        .normals = copy_of(normals, sizeof normals),
        .uvs = {copy_of(uvs, sizeof uvs)},
    };
    return (rectangle->indices && rectangle->positions && rectangle->normals &&
            rectangle->uvs[0]) ||
           TW_OUT_OF_MEMORY(error);
}

/* The image fills the picture's height, unless that would crop it in a picture of 16:9. */
static SceneView view_of_rectangle(uint32_t width, uint32_t height) {
    double widest = width * 9.0 / 16, seen = widest > height ? widest : height;
    double distance = seen / 2 * (1 + sqrt(2)); /* 1 / tan(22.5 degrees) */
    return (SceneView){.present = true, .eye = {0, 0, distance}, .fov_degrees = 45};
}

bool image_scene_load(Scene *scene, const char *path, const LoadOptions *options, tw_error *error) {
    StoredImage *image = scene_add_image(scene, path);
    SceneMaterial *material = scene_add_material(scene, "image");
    if (!image || !material) return TW_OUT_OF_MEMORY(error);
    material->unlit = material->double_sided = true;
    material->alpha_mode = SCENE_BLEND; /* scene_load makes it opaque if the image is */
    SceneMap *map = &material->maps[SCENE_MAP_BASE_COLOR];
    map->image = 0;
    map->sampler.wrap_u = map->sampler.wrap_v = TW_WRAP_CLAMP;

    DecodedImage decoded;
    if (!file_read(path, &image->bytes, &image->size, error) ||
        !allowance_check_scene(scene, image->size, options, error) ||
        !image_decode_ahead(image, error) || !image_peek(image, &decoded, error)) {
        return false;
    }
    /* A model's maps ignore both of these, as glTF requires. */
    image->linear_colors = decoded.declared_linear;
    const ImageOrientation turn = image_orientation(image->bytes, image->size);
    const uint32_t width = turn.transpose ? decoded.desc.height : decoded.desc.width;
    const uint32_t height = turn.transpose ? decoded.desc.width : decoded.desc.height;
    decoded_image_free(&decoded);
    scene->view = view_of_rectangle(width, height);
    return add_rectangle(scene, width, height, turn, error);
}
