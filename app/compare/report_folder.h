/* The folder of results: a whole report as JSON, and the pictures of the cases that did not simply
   pass. It may hold other files too. Only those that its own report lists are ever replaced or
   removed. */
#ifndef APP_COMPARE_REPORT_FOLDER_H
#define APP_COMPARE_REPORT_FOLDER_H

#include "app/compare/report.h"
#include "app/files/file_set.h"

#define REPORT_FOLDER_INDEX "tilewright-results.json"

typedef struct IndexPath {
    char text[PATH_MAX + sizeof REPORT_FOLDER_INDEX];
} IndexPath;

IndexPath report_folder_index(const char *folder);
bool report_folder_has_index(const char *folder);

/* Whether the file seems to be one of the pictures of such a folder. */
bool report_folder_holds(const char *path);

/* As report_read_json. The pictures' paths follow from the cases' names alone, so they never lead
   out of the folder. */
TW_MUST_CHECK bool report_folder_read(Report *report, const char *folder, tw_error *error);

/* Replaces an earlier run's files, unless one is among the inputs, and sets each picture's `saved`.
 */
TW_MUST_CHECK bool report_folder_save(Report *report, const char *folder, const FileSet *inputs,
                                      tw_error *error);

/* Removes them likewise, and the folder too if that empties it. */
TW_MUST_CHECK bool report_folder_remove(const char *folder, const FileSet *inputs, tw_error *error);

#endif
