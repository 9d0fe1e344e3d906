#include "app/files/document.h"
#include "app/profile/contents.h"
#include "app/report/text.h"
#include "cli/commands.h"

static void write_text(FILE *stream, const char *scene, const Contents *contents) {
    text_write(stream, TEXT_PLAIN, scene);
    fprintf(stream, ": %s\n", contents->summary);
    for (const Sheet *sheet = contents->sheets; sheet < contents->sheets + contents->count;
         sheet++) {
        if (sheet->row_count) fputc('\n', stream);
        sheet_write_text(stream, sheet, UINT32_MAX);
    }
}

static bool write_json(FILE *stream, const char *scene, const Contents *contents, tw_error *error) {
    json_t *all = json_pack("{so}", "scene", json_text(scene));
    for (const Sheet *sheet = contents->sheets; sheet < contents->sheets + contents->count; sheet++)
        all = json_put(all, sheet->name, sheet_json(sheet));
    const bool written = json_write(stream, all, JSON_INDENT(2), error);
    fputc('\n', stream);
    return written;
}

ExitStatus command_info(const Options *options, tw_error *error) {
    const char *json = options->files.output, *path = json ? json : "-";
    Outputs outputs = {0};
    RunRequest request = options->run;
    run_request_report_inputs(&request, outputs_sparing(&outputs));
    Player player = {0};
    Contents contents = {0};
    Document report = {0};
    bool done = outputs_claim(&outputs, path, "--json", error) &&
                player_open(&player, &request, &console_warnings, error) &&
                contents_list(&contents, &player, error) && document_open(&report, error);
    if (done && json) done = write_json(report.stream, request.scene, &contents, error);
    if (done && !json) write_text(report.stream, request.scene, &contents);
    done =
        done && document_stage(&report, &outputs, path, error) && outputs_commit(&outputs, error);
    outputs_close(&outputs);
    document_close(&report);
    contents_free(&contents);
    player_close(&player);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}
