#include "cli/options.h"

enum {
    KEY_DEVICE = FIRST_LONG_KEY,
    KEY_THREADS,
    KEY_MEMORY_LIMIT
};

static const uint64_t MAX_THREADS = 1024;

static const struct argp_option OPTIONS[] = {
    {"device", KEY_DEVICE, "DEVICE", 0,
     "auto (the default: a GPU if the job repays opening it, and fits), cpu, cuda or cuda:N", 0},
    {"threads", KEY_THREADS, "N", 0, "CPU threads (default: all cores, within any CPU quota)", 0},
    {"memory-limit", KEY_MEMORY_LIMIT, "SIZE", 0, "Cap the device's memory, as in 64M or 2G", 0},
    {"quiet", 'q', NULL, 0, "Print no summary and no progress", 0},
    {"json", FLAG_IN(common_options, json), NULL, 0,
     "Print the summary as JSON on standard output; the result then goes only to -o", 0},
    {0},
};

/* The library judges the name. Setting a device does not open it, so this is cheap. */
static void check_device(const struct argp_state *state, const char *device) {
    graph_context *context = parsing_context();
    bool refused = context && graph_context_set_device(context, device) != GRAPH_OK;
    graph_context_destroy(context);
    if (refused) {
        usage_error(state, "--device cannot be '%s'; give auto, cpu, cuda or cuda:N", device);
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    common_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *options = (common_options){.device = "auto"};
        return 0;
    case KEY_DEVICE:
        check_device(state, argument);
        options->device = argument;
        return 0;
    case KEY_THREADS:
        options->threads = (int)parse_whole(state, "--threads", argument, MAX_THREADS);
        return 0;
    case KEY_MEMORY_LIMIT:
        options->memory_limit = parse_size(state, "--memory-limit", argument);
        return 0;
    case 'q':
        options->quiet = true;
        return 0;
    default:
        return store_argument(key, argument, state);
    }
}

const struct argp COMMON_OPTIONS = {.options = OPTIONS, .parser = parse_option};
