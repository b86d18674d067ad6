#include "cli/input/input_list.h"

#include "cli/paths.h"

#include <limits.h>
#include <string.h>

int inputs_count_standard(const input_list *inputs) {
    int count = 0;
    for (int index = 0; index < MOST_INPUTS; index++) {
        count += inputs->paths[index] && strcmp(inputs->paths[index], "-") == 0;
    }
    return count;
}

input_list inputs_settle(const struct argp_state *state, input_list inputs) {
    if (inputs_count_standard(&inputs) > 1) {
        usage_error(state, "only one input can be standard input; give the others files");
    }
    return inputs;
}

static graph_status protect_from(job *run, const input_list *inputs, const char *output) {
    for (int index = 0; index < MOST_INPUTS; index++) {
        if (inputs->paths[index] && is_same_file(inputs->paths[index], output)) {
            return job_fail(run, GRAPH_ERROR_IO,
                            "%s: this is the input too; give the output another name", output);
        }
    }
    return GRAPH_OK;
}

graph_status inputs_protect(job *run, const input_list *inputs, const char *output) {
    for (int32_t side = 0; graph_side_file_suffix(side); side++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s", output, graph_side_file_suffix(side));
        TRY(protect_from(run, inputs, path));
    }
    return protect_from(run, inputs, output);
}
