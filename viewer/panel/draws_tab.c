/* The frame's passes and draws, ranked by their cost, and what to change. */
#include <math.h>

#include "app/profile/culprits.h"
#include "viewer/actions.h"
#include "viewer/panel/tabs.h"

enum { THUMBNAIL_ROW = 56, MOST_ADVISED_DRAWS = 5 };

static UiName cost_of(const SheetCell *row) {
    const double milliseconds = row[BLAME_MILLISECONDS].number;
    return isnan(milliseconds)
               ? ui_name("%s px", numeral_brief(row[BLAME_FRAGMENTS].number).text)
               : ui_name("%s ms", numeral_fixed(milliseconds, milliseconds < 10 ? 3 : 1).text);
}

/* A line with a bar under it for the row's share of the frame. */
static bool blame_line(Ui *ui, const Sheet *sheet, uint32_t index, bool clickable, bool chosen) {
    const SheetCell *row = sheet_row(sheet, index);
    Rect bar = {ui->column.x, ui->column.y + ui_pixels(ui, UI_LINE - 2), ui->column.width,
                ui_pixels(ui, 2)};
    if (!ui_shows(ui, bar)) {
        ui_row(ui, UI_LINE);
        return false;
    }
    const char *place = row[BLAME_PLACE].text, *material = row[BLAME_MATERIAL].text;
    char label[320], help[sizeof ui->tip];
    snprintf(label, sizeof label, "%s%s%s%s%s", place ? place : "", place ? "  " : "",
             row[BLAME_NAME].text, material ? " \u00B7 " : "", material ? material : "");
    int used = snprintf(help, sizeof help, "%.100s:", label);
    for (uint32_t i = BLAME_SHARE; i <= BLAME_OPERATIONS && (size_t)used < sizeof help; i++) {
        if (!sheet->columns[i].kind || isnan(row[i].number)) continue;
        used += snprintf(
            help + used, sizeof help - (size_t)used, "%s %s %s", i > BLAME_SHARE ? "," : "",
            sheet_format(&sheet->columns[i], row[i].number).text, sheet->columns[i].heading);
    }
    const bool clicked =
        ui_line(ui, (ListLine){.name = place ? ui_name("%s/%s", sheet->name, place).text
                                             : ui_name("%s/#%u", sheet->name, index).text,
                               .label = label,
                               .value = cost_of(row).text,
                               .help = help,
                               .clickable = clickable,
                               .chosen = chosen});
    bar.width = (int32_t)ceil(bar.width * row[BLAME_SHARE].number / 100);
    draw_rect(&ui->target, bar, rgba_with_alpha(COLOR_ACCENT, 150));
    return clicked;
}

static void list_attachments(Viewer *viewer) {
    const Request *request = &viewer->request;
    const PassResult *pass = &snapshot_main_pane(viewer->snapshot)->frame.result;
    for (uint32_t i = 0; i < attachment_names.count; i++) {
        if (!(pass->attachments >> i & 1)) continue;
        const char *name = attachment_names.describe(attachment_names.rows, i).name,
                   *about = viewer->snapshot->attachments[i].text;
        char label[160];
        snprintf(label, sizeof label, "%s  %s", name, about);
        const ListLine line = {.name = name,
                               .label = label,
                               .help = about,
                               .indented = true,
                               .clickable = true,
                               .chosen = viewer->snapshot->attachment == i + 1};
        if (ui_line(&viewer->ui, line))
            action_show(viewer, (ShownImage){request->shown.pass, i + 1}, request->draw);
    }
}

static void list_passes(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    const Sheet *passes = &viewer->snapshot->blame.sheets[BLAME_PASSES];
    const uint32_t shown = viewer->snapshot->request.shown.pass;
    ui_heading(ui, "Passes");
    if (ui_line(ui,
                (ListLine){.label = "The finished picture", .clickable = true, .chosen = !shown})) {
        viewer->listed_pass = 0;
        action_show(viewer, (ShownImage){0}, 0);
    }
    for (uint32_t i = 0; i < passes->row_count; i++) {
        if (blame_line(ui, passes, i, true, shown == i + 1)) {
            viewer->listed_pass = i + 1;
            action_show(viewer, (ShownImage){.pass = i + 1}, 0);
        }
        if (shown == i + 1 && viewer->listed_pass == shown) list_attachments(viewer);
    }
}

static void texture_line(Ui *ui, const DetailLine *line) {
    Rect row = ui_row(ui, THUMBNAIL_ROW);
    if (!ui_shows(ui, row)) return;
    const Bitmap *thumbnail = &line->thumbnail;
    const int32_t side = ui_pixels(ui, THUMBNAIL_ROW - 6),
                  longer = SDL_max(thumbnail->width, thumbnail->height);
    draw_bitmap(&ui->target,
                rect_centered(cut_left(&row, side), SDL_max(side * thumbnail->width / longer, 1),
                              SDL_max(side * thumbnail->height / longer, 1)),
                thumbnail);
    cut_left(&row, ui_pixels(ui, UI_GAP));
    row = rect_centered(row, row.width, ui_pixels(ui, 36));
    ui_touch(ui, ui_name("texture/%.50s", line->label).text, row, line->label);
    ui_text(ui, cut_top(&row, row.height / 2), ui_style(ui, UI_SMALL_TEXT, COLOR_TEXT, TEXT_LEFT),
            line->label);
    ui_text(ui, row, ui_style(ui, UI_SMALL_TEXT, COLOR_MUTED, TEXT_LEFT), line->value);
}

static void list_details(Ui *ui, const DrawDetails *details) {
    const int32_t indent = ui_pixels(ui, 12), top = ui->column.y;
    cut_left(&ui->column, indent);
    /* The first line is the heading, which the row above stands for. */
    for (const DetailLine *line = details->lines + 1; line < details->lines + details->count;
         line++) {
        if (line->thumbnail.pixels) {
            texture_line(ui, line);
        } else if (line->label && line->value) {
            ui_line(ui, (ListLine){.label = line->label, .value = line->value});
        } else if (line->label) {
            ui_heading(ui, line->label);
        } else {
            ui_paragraph(ui, line->value);
        }
    }
    ui->column.x -= indent;
    ui->column.width += indent;
    draw_rect(&ui->target, (Rect){ui->column.x, top, ui_pixels(ui, 2), ui->column.y - top},
              COLOR_CHOSEN);
    ui_row(ui, UI_GAP);
}

static bool is_chosen(const Request *request, DrawPlace place) {
    return request->shown.pass == place.pass + 1 && request->draw == place.draw + 1;
}

/* Choosing a draw a second time lets go of it. */
static void choose_draw(Viewer *viewer, DrawPlace place) {
    const Request *request = &viewer->request;
    const bool lets_go = is_chosen(request, place);
    const uint32_t pass = lets_go ? viewer->listed_pass : place.pass + 1;
    action_show(viewer, pass == request->shown.pass ? request->shown : (ShownImage){.pass = pass},
                lets_go ? 0 : place.draw + 1);
}

static void list_ranked(Viewer *viewer) {
    static const tw_description rows[] = {{"Draws", "Click one to highlight it", 0},
                                          {"Materials", "The draws that share one, summed", 0},
                                          {"Textures", "DRAM's time for each one's bytes", 0},
                                          {"Shaders", "The draws that share one, summed", 0}};
    static const NameTable kinds = {"rank", BLAME_KIND_COUNT - BLAME_DRAWS, ui_describe_row, rows};
    Ui *ui = &viewer->ui;
    const Snapshot *snapshot = viewer->snapshot;
    ui_heading(ui, snapshot->request.gpu.name ? "By modeled time" : "By fragments shaded");
    ui_segments(ui, ui_row(ui, UI_CONTROL), "rank", &kinds, 1U << viewer->ranked, &viewer->ranked);
    ui_row(ui, 4);
    const Sheet *sheet = &snapshot->blame.sheets[BLAME_DRAWS + viewer->ranked];
    if (!sheet->row_count) ui_paragraph(ui, "Nothing is listed. Textures need a GPU (U).");
    for (uint32_t i = 0; i < sheet->row_count; i++) {
        const SheetCell *row = sheet_row(sheet, i);
        if (!viewer->ranked && viewer->listed_pass && row[BLAME_PASS].number != viewer->listed_pass)
            continue;
        const bool is_draw = !viewer->ranked && !isnan(row[BLAME_DRAW].number);
        const DrawPlace place = {is_draw ? (uint32_t)row[BLAME_PASS].number - 1 : 0,
                                 is_draw ? (uint32_t)row[BLAME_DRAW].number - 1 : 0};
        const bool chosen = is_draw && is_chosen(&snapshot->request, place);
        if (blame_line(ui, sheet, i, is_draw, chosen)) choose_draw(viewer, place);
        if (chosen && snapshot->details.count) list_details(ui, &snapshot->details);
    }
}

static void list_item(Viewer *viewer, const AdviceItem *item) {
    Ui *ui = &viewer->ui;
    ui_heading(ui, advice_kind_title(item->kind));
    ui_paragraph(ui, advice_saving(item).text);
    ui_paragraph(ui, item->change);
    for (uint32_t i = 0; i < item->draw_count && i < MOST_ADVISED_DRAWS; i++) {
        const UiName label = ui_name("Draw %.24s", describe_place(item->draws[i]).text);
        const UiName name = ui_name("%s/%u", advice_kind_name(item->kind), i);
        const ListLine line = {.name = name.text,
                               .label = label.text,
                               .indented = true,
                               .clickable = true,
                               .chosen = is_chosen(&viewer->request, item->draws[i])};
        if (ui_line(ui, line)) choose_draw(viewer, item->draws[i]);
    }
}

static void advice_section(Viewer *viewer) {
    Ui *ui = &viewer->ui;
    ui_row(ui, UI_GAP);
    if (!viewer->request.gpu.name) {
        ui_paragraph(ui, "Choose a GPU (U) for modeled time, bytes and advice.");
    } else if (viewer->request.wants_advice) {
        ui_paragraph(ui, "Drawing the frame with each change that might help\u2026");
    } else if (!viewer->is_advised) {
        if (!ui_button(ui, ui_row(ui, UI_CONTROL), "Find advice",
                       "Draws the frame many times, and measures what each change saves"))
            return;
        viewer->request.wants_advice = true;
        viewer_look_again(viewer);
    } else if (!viewer->advice.count) {
        ui_paragraph(ui, no_advice);
    }
    for (uint32_t i = 0; i < viewer->advice.count; i++) list_item(viewer, &viewer->advice.items[i]);
}

void draws_tab(Viewer *viewer) {
    const Request *shown = &viewer->snapshot->request;
    if (shown->replaying)
        ui_paragraph(&viewer->ui, "Leave the replay to list the passes and draws.");
    if (shown->replaying || !shown->itemized) return;
    advice_section(viewer);
    list_passes(viewer);
    list_ranked(viewer);
}
