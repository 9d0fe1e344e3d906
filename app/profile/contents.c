#include "app/profile/contents.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/run/descriptions.h"
#include "capture/capture.h"
#include "device/describe.h"
#include "images/levels.h"

#define TEXT(name, heading) \
    { name, heading, COLUMN_TEXT, UNIT_COUNT }
#define COUNT(name, heading) \
    { name, heading, COLUMN_SUM, UNIT_COUNT }
#define BYTES(name, heading) \
    { name, heading, COLUMN_SUM, UNIT_KIBIBYTES }
#define SIDE(name) \
    { name, NULL, COLUMN_NUMBER, UNIT_COUNT }
#define INDEX \
    { "index", "Index", COLUMN_NUMBER, UNIT_COUNT }
#define ADD_SHEET(contents, name, columns) \
    add_sheet(contents, name, columns, sizeof(columns) / sizeof *(columns))

static const SheetColumn mesh_columns[] = {
    TEXT("name", "Mesh"),          TEXT("material", "Material"),    COUNT("instances", "Instances"),
    COUNT("vertices", "Vertices"), COUNT("triangles", "Triangles"), BYTES("bytes", "KiB"),
};
static const SheetColumn material_columns[] = {
    TEXT("name", "Material"),
    TEXT("alpha", "Alpha"),
    TEXT("maps", "Maps"),
    COUNT("meshes", "Meshes"),
    COUNT("triangles", "Triangles drawn"),
};
static const SheetColumn texture_columns[] = {
    TEXT("name", "Texture"),
    TEXT("format", "Format"),
    SIDE("width"),
    SIDE("height"),
    BYTES("stored_bytes", "KiB stored"),
    BYTES("bytes", "KiB in memory"),
};
static const SheetColumn animation_columns[] = {
    TEXT("name", "Animation"), INDEX, {"seconds", "Seconds", COLUMN_NUMBER, UNIT_RATIO}};
static const SheetColumn camera_columns[] = {TEXT("name", "Camera"), INDEX};
static const SheetColumn variant_columns[] = {TEXT("name", "Variant"), INDEX};
static const SheetColumn node_columns[] = {TEXT("name", "Node"),
                                           INDEX,
                                           {"parent", "Parent", COLUMN_NUMBER, UNIT_COUNT},
                                           TEXT("visibility", "Visibility")};
static const SheetColumn buffer_columns[] = {TEXT("name", "Buffer"), TEXT("use", "Use"),
                                             BYTES("bytes", "KiB")};
static const SheetColumn shader_columns[] = {TEXT("name", "Shader"), TEXT("details", NULL),
                                             COUNT("uses", "Uses"), BYTES("bytes", "KiB")};
static const SheetColumn pass_columns[] = {TEXT("name", "Pass"), TEXT("kind", "Kind"),
                                           COUNT("draws", "Draws")};

static Sheet *add_sheet(Contents *contents, const char *name, const SheetColumn *columns,
                        uint32_t count) {
    contents->sheets[contents->count] = (Sheet){name, name, columns, .column_count = count};
    return &contents->sheets[contents->count++];
}

static const char *keep(Contents *contents, const char *text) {
    const char *kept = pool_print(&contents->pool, "%s", text);
    contents->out_of_memory |= !kept;
    return kept;
}

static void add_row(Contents *contents, Sheet *sheet, const SheetCell *cells) {
    SheetCell *row = sheet_add_row(sheet);
    if (row) memcpy(row, cells, sheet->column_count * sizeof *row);
    contents->out_of_memory |= !row;
}

static void rank_by_size(Sheet *sheet) {
    sheet_rank(sheet, &(uint32_t){sheet->column_count - 1}, 1);
}

static SheetCell number(uint64_t value) {
    return (SheetCell){.number = (double)value};
}

static void add_texture(Contents *contents, Sheet *sheet, const char *name,
                        const tw_texture_desc *desc, uint64_t stored_bytes, uint64_t bytes) {
    const char *format = desc->width ? keep(contents, describe_texture(desc).text) : "unreadable";
    add_row(contents, sheet,
            (SheetCell[]){{name},
                          {format},
                          number(desc->width),
                          number(desc->height),
                          number(stored_bytes),
                          number(bytes)});
}

static uint64_t primitive_bytes(const ScenePrimitive *mesh) {
    return sizeof(float) * scene_vertex_floats(mesh) * mesh->vertex_count +
           sizeof(uint32_t) * scene_corners(mesh->topology) * mesh->triangle_count;
}

static void list_materials(Contents *contents, Sheet *sheet, const Scene *scene) {
    static const char
        *const alphas[] = {"opaque", "masked", "blended"},
               *const maps[SCENE_MAP_COUNT] = {
                   "color",           "roughness",           "normal",           "occlusion",
                   "emissive",        "transmission",        "specular",         "specular color",
                   "clearcoat",       "clearcoat roughness", "clearcoat normal", "sheen color",
                   "sheen roughness", "thickness",           "iridescence",      "film thickness",
                   "anisotropy"};
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const SceneMaterial *material = &scene->materials[i];
        const DrawName name = {.material = material->name, .material_number = i};
        uint32_t used = 0;
        for (int kind = 0; kind < SCENE_MAP_COUNT; kind++)
            used |= (uint32_t)(material->maps[kind].image != SCENE_NONE) << kind;
        const NameTable names = {"map", SCENE_MAP_COUNT, names_describe_word, maps};
        add_row(contents, sheet,
                (SheetCell[]){{keep(contents, object_names(&name).material)},
                              {alphas[material->alpha_mode]},
                              {used ? keep(contents, names_join(&names, used, ", ").text) : NULL},
                              number(0),
                              number(0)});
    }
}

/* A mesh is named after the first node that shows it. */
static void list_meshes(Contents *contents, Sheet *sheet, const Sheet *materials,
                        const Scene *scene) {
    uint32_t *rows = calloc(scene->primitive_count + 1, sizeof *rows);
    contents->out_of_memory |= !rows;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const SceneNode *node = &scene->nodes[n];
        for (uint32_t part = 0; !contents->out_of_memory && part < node->primitive_count; part++) {
            const ScenePrimitive *mesh = &scene->primitives[node->first_primitive + part];
            const uint32_t triangles = mesh->topology == TW_TRIANGLES ? mesh->triangle_count : 0;
            uint32_t *row = &rows[node->first_primitive + part];
            SheetCell *material = sheet_row(materials, mesh->material);
            material[3].number += !*row;
            material[4].number += triangles;
            if (*row) {
                sheet_row(sheet, *row - 1)[2].number++;
                continue;
            }
            const DrawName name = {node->name, .object_number = n,
                                   .part = node->primitive_count > 1 ? part + 1 : 0};
            add_row(contents, sheet,
                    (SheetCell[]){{keep(contents, object_names(&name).node)},
                                  material[0],
                                  number(1),
                                  number(mesh->vertex_count),
                                  number(triangles),
                                  number(primitive_bytes(mesh))});
            *row = sheet->row_count;
        }
    }
    free(rows);
}

static void list_choices(Contents *contents, Sheet *sheet, const SceneChoices *choices) {
    for (uint32_t i = 0; i < choices->count; i++) {
        const SceneChoice *choice = &choices->items[i];
        add_row(contents, sheet,
                (SheetCell[]){{choice->name},
                              number(choice->index),
                              {.number = choice->seconds > 0 ? choice->seconds : NAN}});
    }
}

/* Those that --hide can name, with parents before their children. */
static void list_nodes(Contents *contents, Sheet *sheet, const Scene *scene) {
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const SceneNode *node = &scene->nodes[i];
        if (node->number == SCENE_NONE) continue;
        const int32_t parent =
            node->parent == SCENE_NONE ? SCENE_NONE : scene->nodes[node->parent].number;
        add_row(contents, sheet,
                (SheetCell[]){{node->name},
                              number((uint64_t)node->number),
                              {.number = parent == SCENE_NONE ? NAN : (double)parent},
                              {node->omitted ? "hidden" : NULL}});
    }
}

static void list_model(Contents *contents, const Scene *scene) {
    Sheet *meshes = ADD_SHEET(contents, "meshes", mesh_columns),
          *materials = ADD_SHEET(contents, "materials", material_columns),
          *textures = ADD_SHEET(contents, "textures", texture_columns);
    list_materials(contents, materials, scene);
    list_meshes(contents, meshes, materials, scene);
    for (const StoredImage *image = scene->images; image < scene->images + scene->image_count;
         image++) {
        tw_texture_desc desc = image_describe(image);
        desc.format = TW_FORMAT_RGBA8; /* whether it is sRGB depends on how it is used */
        /* An image without levels of its own is given them when it is drawn. */
        if (desc.level_count < 2 && !desc.compression.codec && desc.width)
            desc.level_count = 32 - (uint32_t)__builtin_clz(desc.width | desc.height);
        add_texture(contents, textures, image->name, &desc, image->size,
                    desc.width ? image_total_bytes(&desc) : 0);
    }
    const SceneBox box = scene_bounds(scene);
    const tw_dvec3 size =
        scene_box_is_empty(&box) ? (tw_dvec3){0} : tw_dvec3_sub(box.high, box.low);
    contents->summary = pool_print(
        &contents->pool, "A model of %.4g x %.4g x %.4g units. Nodes: %u. Lights: %u. Skins: %u.",
        size.x, size.y, size.z, scene->node_count, scene->light_count, scene->skin_count);
    for (uint32_t i = 0; i < contents->count; i++) rank_by_size(&contents->sheets[i]);
    list_nodes(contents, ADD_SHEET(contents, "nodes", node_columns), scene);
    list_choices(contents, ADD_SHEET(contents, "animations", animation_columns),
                 &scene->choices[SCENE_ANIMATIONS]);
    list_choices(contents, ADD_SHEET(contents, "cameras", camera_columns),
                 &scene->choices[SCENE_CAMERAS]);
    list_choices(contents, ADD_SHEET(contents, "variants", variant_columns),
                 &scene->choices[SCENE_VARIANTS]);
}

static void list_capture(Contents *contents, const CaptureContents *capture) {
    static const char *const uses[] = {"vertices", "indices", "shaders"};
    static const NameTable use_names = {"use", 3, names_describe_word, uses};
    Sheet *passes = ADD_SHEET(contents, "passes", pass_columns),
          *buffers = ADD_SHEET(contents, "buffers", buffer_columns),
          *shaders = ADD_SHEET(contents, "shaders", shader_columns),
          *textures = ADD_SHEET(contents, "textures", texture_columns);
    for (const ListedCommand *each = capture->list.commands;
         each < capture->list.commands + capture->list.count; each++) {
        const CommandKind kind = each->command.kind;
        if (command_is_counted(each))
            add_row(
                contents, passes,
                (SheetCell[]){{each->info.label},
                              {command_kind_name(kind)},
                              number(kind == COMMAND_PASS ? each->command.pass.draw_count : 0)});
    }
    for (uint32_t i = 0; i < capture->buffer_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "buffer %u", i + 1);
        const NameList use = names_join(&use_names, capture->buffers[i].uses, ", ");
        add_row(contents, buffers,
                (SheetCell[]){{keep(contents, name)},
                              {keep(contents, use.text)},
                              number(capture->buffers[i].bytes)});
    }
    for (const CapturedShader *each = capture->shaders;
         each < capture->shaders + capture->shader_count; each++)
        add_row(
            contents, shaders,
            (SheetCell[]){{each->name}, {each->details}, number(each->uses), number(each->bytes)});
    for (const CapturedTexture *each = capture->textures;
         each < capture->textures + capture->texture_count; each++) {
        const tw_texture_desc desc = texture_describe(each->texture);
        add_texture(contents, textures, tw_texture_label(each->texture), &desc, each->stored_bytes,
                    each->bytes);
    }
    contents->summary = pool_print(&contents->pool, "A captured frame of %ux%u pixels.",
                                   capture->width, capture->height);
    for (uint32_t i = 1; i < contents->count; i++) rank_by_size(&contents->sheets[i]);
}

bool contents_list(Contents *contents, const Player *player, tw_error *error) {
    if (player_has_model(player)) {
        list_model(contents, &player->scene);
    } else {
        list_capture(contents, capture_copies_contents(player->capture));
    }
    return (contents->summary && !contents->out_of_memory) || TW_OUT_OF_MEMORY(error);
}

void contents_free(Contents *contents) {
    for (uint32_t i = 0; i < contents->count; i++) free(contents->sheets[i].cells);
    pool_free(&contents->pool);
    *contents = (Contents){0};
}
