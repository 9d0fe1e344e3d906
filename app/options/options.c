#include "app/options/options.h"

#include <string.h>

#include "app/options/row.h"
#include "app/report/text.h"

static const OptionTable *const tables[] = {&drawing_options, &scene_options, &inspection_options,
                                            &command_options};

uint32_t options_count(void) {
    uint32_t count = 0;
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) count += tables[i]->count;
    return count;
}

/* The rows of all tables are numbered as one list. */
const Option *option_at(uint32_t index) {
    const OptionTable *const *table = tables;
    while (index >= (*table)->count) index -= (*table++)->count;
    return &(*table)->rows[index];
}

static const char *expand_short_option(const char *argument) {
    for (uint32_t i = 0; argument[1] && !argument[2] && i < options_count(); i++) {
        const Option *option = option_at(i);
        if (option->flags & OPTION_SHORT && argument[1] == option->name[2]) return option->name;
    }
    return argument;
}

static bool in_groups(const Option *option, uint32_t groups) {
    return option_passes(option,
                         (OptionFilter){groups | OPTIONS_ALWAYS,
                                        groups & OPTIONS_PROFILE ? OPTION_NOT_IN_PROFILE : 0});
}

static tw_description describe_option(const void *groups, uint32_t index) {
    const Option *option = option_at(index);
    return (tw_description){.name =
                                in_groups(option, *(const uint32_t *)groups) ? option->name : NULL};
}

bool options_step(char *const **next, char *const *end, uint32_t groups, OptionUse *use,
                  tw_error *error) {
    const char *argument = expand_short_option(*(*next)++);
    const size_t length = strcspn(argument, "=");
    const NameTable names = {"option", options_count(), describe_option, &groups};
    uint32_t index;
    if (!names_find(&names, argument, length, &index, error)) return false;
    const Option *option = option_at(index);
    *use = (OptionUse){option, argument[length] ? argument + length + 1 : NULL};
    if (!option->placeholder) {
        return !use->value || TW_FAIL(error, TW_ERROR_INVALID, "%s takes no value, not '%s'",
                                      option->name, use->value);
    }
    if (use->value) return true;
    /* No value starts with two dashes; taking one would swallow the next option. */
    if (*next == end || strncmp(**next, "--", 2) == 0)
        return TW_FAIL(error, TW_ERROR_INVALID, "%s needs %s", option->name, option->placeholder);
    use->value = *(*next)++;
    return true;
}

Options options_default(uint32_t groups) {
    return (Options){.groups = groups, .run = run_request_default()};
}

bool option_replaces(OptionUse later, OptionUse earlier) {
    if (later.option != earlier.option)
        return later.option->flags & OPTION_BRINGS_BACKEND &&
               earlier.option->choices == &backend_names;
    if (!later.value || !earlier.value) return true;
    if (later.option->flags & OPTION_ADDS) return strcmp(later.value, earlier.value) == 0;
    return !(later.option->flags & OPTION_REPEATS) ||
           strncasecmp(later.value, earlier.value, strcspn(later.value, "=") + 1) == 0;
}

static bool list_use(OptionList *list, OptionUse use, tw_error *error) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!option_replaces(use, list->uses[i])) list->uses[kept++] = list->uses[i];
    }
    if (kept == OPTIONS_MAX_USES)
        return TW_FAIL(error, TW_ERROR_UNSUPPORTED, "there are over %d options", OPTIONS_MAX_USES);
    list->uses[kept] = use;
    list->count = kept + 1;
    return true;
}

bool options_apply(Options *options, OptionUse use, const Warnings *warnings, tw_error *error) {
    const Option *option = use.option;
    OptionValue value = {option, use.value ? use.value : "", .warnings = warnings, .error = error};
    const bool names_source = option->flags & OPTION_RUNS_CODE &&
                              options->groups & OPTIONS_PIPELINE &&
                              option_is_shader_source(value.text);
    if (option->choices && !names_source &&
        !names_find(option->choices, value.text, strlen(value.text), &value.choice, error)) {
        tw_error_prefix(error, "%s", option->name);
        return false;
    }
    if (option_passes(option, (OptionFilter){OPTIONS_DRAWING, OPTION_ANY_SCENE}))
        model_options_add(&options->run.model_options, option->name);
    return option->read(options, &value) && list_use(&options->given, use, error);
}

bool options_apply_list(Options *options, const OptionList *list, OptionFilter filter,
                        tw_error *error) {
    for (const OptionUse *use = list->uses; use < list->uses + list->count; use++) {
        if (option_passes(use->option, filter) && !options_apply(options, *use, NULL, error))
            return false;
    }
    return true;
}

static void warn_of_idle_settings(const Options *options, const Warnings *warnings) {
    const GpuOptions *gpu = &options->run.gpu;
    const uint32_t backends = inspect_backends(&options->inspect, gpu->backend);
    for (int i = 0; i < TW_SETTING_COUNT; i++) {
        tw_description setting = tw_setting_describe((tw_setting)i);
        if (!options->setting_given[i]) continue;
        if (tw_setting_scope_of((tw_setting)i) == TW_FOR_MEMORY_MODEL && !gpu->name)
            warnings_add(warnings, "%s has no effect without --gpu", setting.name);
        if (setting.backends & backends) continue;
        warnings_add(warnings, "%s has no effect on %s; it is a setting of %s", setting.name,
                     names_join(&backend_names, backends, " or ").text,
                     names_join(&backend_names, setting.backends, " and ").text);
    }
    for (tw_gpu_key key = 0; !gpu->name && key < TW_GPU_KEY_COUNT; key++) {
        if (options->gpu_values[key])
            warnings_add(warnings, "%s has no effect without --gpu", tw_gpu_key_describe(key).name);
    }
}

bool options_check(const Options *options, const Warnings *warnings, tw_error *error) {
    /* These pass the settings on to runs that choose their own GPUs. */
    if (!(options->groups & (OPTIONS_PROFILE | OPTIONS_LESSON)) && !options->lesson.name)
        warn_of_idle_settings(options, warnings);
    const CameraRequest *camera = &options->run.camera;
    if (camera->has_eye && (camera->has_azimuth || camera->has_elevation))
        warnings_add(warnings,
                     "--azimuth and --elevation do not move an eye that --eye has placed");
    return render_options_check(&options->run.render, &options->run.gpu, error);
}

bool options_parse(Options *options, OptionSyntax syntax, int count, char *const *arguments,
                   const Warnings *warnings, tw_error *error) {
    *options = options_default(syntax.groups);
    bool only_operands = false;
    for (char *const *next = arguments, *const *end = arguments + count;
         next < end && !options->help && !options->program;) {
        OptionUse use;
        if (only_operands || **next != '-' || !(*next)[1]) {
            if (options->operand_count == syntax.most_operands) {
                return TW_FAIL(error, TW_ERROR_INVALID, "unexpected argument '%s'", *next);
            }
            options->operands[options->operand_count++] = *next++;
            options->run.scene = options->operands[0];
            if (syntax.groups & OPTIONS_RUN) options->program = next - 1;
        } else if (strcmp(*next, "--") == 0) {
            only_operands = true;
            next++;
        } else if (!options_step(&next, end, syntax.groups, &use, error) ||
                   !options_apply(options, use, warnings, error)) {
            return false;
        }
    }
    return options->help || options_check(options, warnings, error);
}

void options_write(FILE *stream, const OptionList *list, OptionFilter filter) {
    for (const OptionUse *use = list->uses; use < list->uses + list->count; use++) {
        if (!option_passes(use->option, filter)) continue;
        /* A value that starts with two dashes needs an equals sign, which a short option lacks. */
        const bool joined = use->value && strncmp(use->value, "--", 2) == 0;
        fprintf(stream, use->option->flags & OPTION_SHORT && !joined ? " -%.1s" : " --%s",
                use->option->name + 2);
        if (!use->value) continue;
        fputc(joined ? '=' : ' ', stream);
        text_write_shell_word(stream, use->value);
    }
}

bool option_names_a_file(OptionUse use) {
    const char *placeholder = use.option->placeholder;
    if (!use.value || (!strstr(placeholder, "FILE") && !strstr(placeholder, "DIR"))) return false;
    return strchr(placeholder, '|') ? strpbrk(use.value, "./\\") != NULL : *use.value != 0;
}

void options_print_help(FILE *stream, uint32_t groups) {
    for (uint32_t i = 0; i < options_count(); i++) {
        const Option *option = option_at(i);
        if (!in_groups(option, groups)) continue;
        char letter[] = {'-', option->name[2], ',', ' ', 0}, usage[64];
        snprintf(usage, sizeof usage, "%s%s %s", option->flags & OPTION_SHORT ? letter : "",
                 option->name, option->placeholder ? option->placeholder : "");
        fprintf(stream, "  %-24s %s", usage, option->help);
        if (option->choices) {
            NameList others = names_join(option->choices, ~1U, ", ");
            fprintf(stream, ": %s (default)%s%s", names_join(option->choices, 1, "").text,
                    others.text[0] ? ", " : "", others.text);
        }
        fputc('\n', stream);
    }
}
