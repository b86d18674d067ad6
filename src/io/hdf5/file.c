/* The caller's side of reading. What the worker sends is checked, since a damaged file may have
 * corrupted the worker's memory. */
#include "io/hdf5/file.h"

#include "io/formats/formats.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    COPY_BYTES = 1 << 20
};

bool hdf5_recognise(const byte_source *source) {
    return span_starts_with(source_head(source), "\x89HDF\r\n\x1A\n");
}

excerpt node_shown(const hdf5_node *node) {
    return span_excerpt(span_of(node->path && node->path[0] ? node->path + 1 : node->name));
}

static graph_status expect_sound(const hdf5_file *file, bool is_sound) {
    return is_sound ? GRAPH_OK : worker_blame(&file->worker, "its sizes do not agree");
}

static bool is_sound_form(const node_form *form, int64_t file_size) {
    bool has_numbers = form->kind == NODE_NUMBERS || form->kind == NODE_BOOLEANS;
    if ((unsigned)form->kind > NODE_OTHER || (unsigned)form->rank > MAX_RANK ||
        form->fault[NODE_FAULT_BYTES - 1] || (has_numbers && graph_type_size(form->type) == 0)) {
        return false;
    }
    double count = 1;
    for (int axis = 0; axis < form->rank; axis++) {
        count *= form->shape[axis] < 0 ? NAN : (double)form->shape[axis];
    }
    return form->kind == NODE_GROUP || form->kind == NODE_OTHER ||
           (count == (double)form->count && form->count / MAX_INFLATION <= file_size);
}

static graph_status receive_texts(hdf5_file *file, hdf5_node *node) {
    scope *scratch = file->job->scratch;
    id_list *texts = &node->texts;
    int64_t count = texts->count = node->form.count;
    TRY(NEW_HOST(scratch, &texts->offsets, count + 1));
    TRY(worker_receive(&file->worker, texts->offsets, (count + 1) * (int64_t)sizeof(int64_t)));
    bool rises = texts->offsets[0] == 0;
    for (int64_t at = 0; at < count; at++) {
        rises &= texts->offsets[at] <= texts->offsets[at + 1];
    }
    TRY(expect_sound(file, rises && texts->offsets[count] / MAX_INFLATION <= file->stored.size));
    TRY(NEW_HOST(scratch, &texts->text, texts->offsets[count]));
    return worker_receive(&file->worker, texts->text, texts->offsets[count]);
}

static graph_status receive_values(hdf5_file *file, hdf5_node *node, chunk_plan plan) {
    node->is_loaded = true;
    if (node->form.kind == NODE_TEXTS) {
        return receive_texts(file, node);
    }
    size_t size = graph_type_size(node->form.type);
    TRY(scope_new_host(file->job->scratch, &node->numbers, node->form.count, size));
    return plan.count != 0
               ? hdf5_load_chunks(file, node, plan)
               : worker_receive(&file->worker, node->numbers, node->form.count * (int64_t)size);
}

/* Gives NULL at the end of a list. The root has no parent, and its path is empty. */
static graph_status receive_node(hdf5_file *file, const hdf5_node *parent, hdf5_node **out) {
    scope *scratch = file->job->scratch;
    node_header header;
    *out = NULL;
    TRY(worker_receive(&file->worker, &header, sizeof header));
    TRY(expect_sound(file, header.name_bytes >= !parent && header.name_bytes <= MAX_NAME_BYTES &&
                               is_sound_form(&header.form, file->stored.size)));
    if (header.name_bytes == 0) {
        return GRAPH_OK;
    }
    const char *above = parent ? parent->path : "";
    char *path = NULL;
    TRY(NEW_HOST(scratch, &path, (int64_t)strlen(above) + 1 + header.name_bytes));
    char *name = stpcpy(stpcpy(path, above), "/");
    TRY(worker_receive(&file->worker, name, header.name_bytes));
    name[header.name_bytes - 1] = '\0';
    TRY(NEW_HOST(scratch, out, 1));
    **out = (hdf5_node){.name = name, .path = parent ? path : "", .form = header.form};
    return GRAPH_OK;
}

static graph_status receive_attributes(hdf5_file *file, hdf5_node *node) {
    for (;;) {
        hdf5_node *attribute = NULL;
        TRY(receive_node(file, node, &attribute));
        if (!attribute) {
            return GRAPH_OK;
        }
        TRY(expect_sound(file,
                         attribute->form.kind != NODE_GROUP && attribute->form.kind != NODE_OTHER));
        TRY(receive_values(file, attribute, (chunk_plan){0}));
        nodes_append(&node->attributes, attribute);
    }
}

static graph_status receive_tree(hdf5_file *file) {
    hdf5_node *open_nodes[MAX_DEPTH + 1];
    int depth = 0;
    do {
        hdf5_node *parent = depth > 0 ? open_nodes[depth - 1] : NULL;
        hdf5_node *node = NULL;
        TRY(receive_node(file, parent, &node));
        if (!node) {
            depth--;
            continue;
        }
        TRY(expect_sound(file, depth < MAX_DEPTH));
        TRY(receive_attributes(file, node));
        if (parent) {
            nodes_append(&parent->children, node);
        } else {
            file->root = node;
        }
        open_nodes[depth++] = node;
    } while (depth > 0);
    return GRAPH_OK;
}

static graph_status copy_to_memory(reading *job, served_file *copy) {
    char *bytes = NULL;
    TRY(NEW_HOST(job->scratch, &bytes, COPY_BYTES));
    for (int64_t count = COPY_BYTES; count == COPY_BYTES; copy->size += count) {
        TRY(source_read(&job->source, bytes, COPY_BYTES, &count));
        if (copy->descriptor < 0 || write(copy->descriptor, bytes, (size_t)count) != count) {
            return FAIL(job->scratch->context, GRAPH_ERROR_MEMORY,
                        "%s: cannot unpack it in memory: %s; unpack it to a file", job->source.name,
                        strerror(errno));
        }
    }
    return GRAPH_OK;
}

static graph_status list_and_read(hdf5_file *file, bool needs_copy, hdf5_reader *read,
                                  void *state) {
    TRY(needs_copy ? copy_to_memory(file->job, &file->stored) : GRAPH_OK);
    TRY(worker_start(&file->worker, hdf5_serve, &file->stored));
    TRY(receive_tree(file));
    return read(file, state);
}

graph_status hdf5_read_with(reading *job, hdf5_reader *read, void *state) {
    const byte_source *source = &job->source;
    if (!hdf5_recognise(source)) {
        return READ_FAIL(job, "does not begin as an HDF5 file does; download or write it again, or "
                              "name its format with --from");
    }
    hdf5_file file = {
        .job = job,
        .stored = {source->descriptor, source->size},
        .worker = {.context = job->scratch->context,
                   .name = source->name,
                   .blame = GRAPH_ERROR_DATA,
                   .verdict = "the HDF5 file is cut short or damaged",
                   .remedy =
                       "download or write it again, or if a newer libhdf5 wrote it, install that"}};
    bool needs_copy = source->depth > 1 || source->size == 0;
    if (needs_copy) {
        file.stored = (served_file){memfd_create("hdf5", MFD_CLOEXEC), 0};
    }
    graph_status status = list_and_read(&file, needs_copy, read, state);
    worker_stop(&file.worker);
    if (needs_copy && file.stored.descriptor >= 0) {
        close(file.stored.descriptor);
    }
    return status;
}

graph_status hdf5_check(const hdf5_file *file, const hdf5_node *node) {
    return node->form.fault[0] ? NODE_FAIL(file, node, "%s", node->form.fault) : GRAPH_OK;
}

graph_status hdf5_require(const hdf5_file *file, const hdf5_node *group, const char *name,
                          hdf5_node **child) {
    *child = node_child(group, name);
    return *child ? hdf5_check(file, *child)
                  : NODE_FAIL(file, group, "has no '%s'; write the file again",
                              span_excerpt(span_of(name)).text);
}

graph_status hdf5_load(hdf5_file *file, hdf5_node *node) {
    TRY(hdf5_check(file, node));
    if (node->form.kind == NODE_GROUP || node->form.kind == NODE_OTHER) {
        return NODE_FAIL(file, node, "%s", "is no array of real numbers or of text; convert it");
    }
    if (node->is_loaded) {
        return GRAPH_OK;
    }
    int64_t length = (int64_t)strlen(node->path);
    chunk_plan plan;
    TRY(worker_ask(&file->worker, &length, sizeof length));
    TRY(worker_ask(&file->worker, node->path, length));
    TRY(worker_receive(&file->worker, &plan, sizeof plan));
    return receive_values(file, node, plan);
}
