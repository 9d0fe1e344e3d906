/* What the importer reads before assimp does. */
#include "scenes/import/helper/importer.h"

#include <stdlib.h>

#include "tests/fuzz/targets.h"

static bool read_library(Importer *importer) {
    char name[] = "input.mtl";
    return mtl_read_libraries(importer, name) &&
           (importer->library_count || IMPORT_FAIL(importer, "it has no material"));
}

static bool run(bool (*read)(Importer *), const FuzzInput *input, tw_error *error) {
    Importer importer = {.path = input->path,
                         .format = import_format(input->path),
                         .wire.output = fopen("/dev/null", "we"),
                         .error = error};
    fuzz_require(importer.wire.output, "/dev/null can be written");
    importer_connect(&importer);
    const bool accepted = read(&importer);
    fclose(importer.wire.output);
    model_reader_free(&importer.reader);
    free(importer.library);
    free(importer.file.data);
    return accepted;
}

bool fuzz_model(const FuzzInput *input, tw_error *error) {
    return run(source_read_model, input, error);
}

bool fuzz_mtl(const FuzzInput *input, tw_error *error) {
    return run(read_library, input, error);
}
