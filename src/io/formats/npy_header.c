/* The header of an .npy, versions 1 to 3: a Python dictionary of 'descr', 'fortran_order' and
 * 'shape'. */
#include "io/formats/npy.h"

#include "io/formats/formats.h"
#include "io/table/element.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "binary formats are little-endian");

static const char MAGIC[] = "\x93NUMPY";

enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    PREFIX_BYTES = MAGIC_BYTES + 4, /* with the version, and the length of the rest */
    MAX_HEADER_BYTES = 1 << 16
};

static const char KINDS[] = {
    [GRAPH_INT8] = 'i',    [GRAPH_UINT8] = 'u',   [GRAPH_INT16] = 'i',   [GRAPH_UINT16] = 'u',
    [GRAPH_INT32] = 'i',   [GRAPH_UINT32] = 'u',  [GRAPH_INT64] = 'i',   [GRAPH_UINT64] = 'u',
    [GRAPH_FLOAT16] = 'f', [GRAPH_FLOAT32] = 'f', [GRAPH_FLOAT64] = 'f',
};

bool npy_recognise(const byte_source *source) {
    return span_starts_with(source_head(source), MAGIC);
}

/* What follows a key and its colon; empty if there is no such key. */
static span value_of(span dictionary_text, const char *key) {
    const char *found =
        memmem(dictionary_text.at, (size_t)span_length(dictionary_text), key, strlen(key));
    const char *colon = found ? memchr(found, ':', (size_t)(dictionary_text.end - found)) : NULL;
    return colon ? span_trim((span){colon + 1, dictionary_text.end}) : span_of("");
}

static bool read_type(span text, npy_header *header) {
    if (span_length(text) < 5 || !span_has(span_of("'\""), *text.at)) {
        return false;
    }
    header->big_endian = text.at[1] == '>';
    header->kind = text.at[2];
    const char *stop = scan_digits(text.at + 3, text.end, &header->item_bytes);
    if (!stop || stop == text.end || *stop != *text.at || header->item_bytes > INT32_MAX) {
        return false;
    }
    if (header->kind == 'S' || header->kind == 'U') {
        header->item_bytes *= header->kind == 'U' ? 4 : 1;
        return header->item_bytes > 0;
    }
    int parts = header->kind == 'c' ? 2 : 1;
    int kind = header->kind == 'c' ? 'f' : header->kind;
    kind = kind == 'b' ? 'u' : kind;
    for (header->type = GRAPH_INT8; header->type <= GRAPH_FLOAT64; header->type++) {
        if (KINDS[header->type] == kind &&
            parts * (int64_t)graph_type_size(header->type) == header->item_bytes) {
            return true;
        }
    }
    return false;
}

static bool read_shape(span text, npy_header *header) {
    if (!span_starts_with(text, "(")) {
        return false;
    }
    header->rows = header->cols = 1;
    for (text.at++; !span_starts_with(text = span_trim(text), ")"); header->dimensions++) {
        int64_t size = 0;
        int64_t *product = header->dimensions == 0 ? &header->rows : &header->cols;
        text.at = scan_integer(text.at, text.end, &size);
        if (!text.at || size < 0 || __builtin_mul_overflow(*product, size, product)) {
            return false;
        }
        /* Python 2 wrote long integers as 5L. */
        text.at += span_starts_with(text, "L");
        text = span_trim(text);
        text.at += span_starts_with(text, ",");
    }
    return true;
}

static graph_status parse_dictionary(reading *job, span *text) {
    if (!npy_recognise(&job->source)) {
        return READ_FAIL(job, "does not begin as a NumPy file does; write it with numpy.save");
    }
    unsigned char *bytes = NULL;
    TRY(reading_load(job, job->scratch, MAGIC_BYTES + 2, 1, &bytes));
    int version = bytes[MAGIC_BYTES];
    uint32_t length = 0;
    size_t length_bytes = version == 1 ? 2 : 4;
    TRY(reading_load(job, job->scratch, 1, length_bytes, &bytes));
    memcpy(&length, bytes, length_bytes);
    if (version < 1 || version > 3 || length > MAX_HEADER_BYTES) {
        return READ_FAIL(job,
                         "the header has version %d and %u bytes, which no array of numbers needs; "
                         "write it with numpy.save",
                         version, length);
    }
    TRY(reading_load(job, job->scratch, length, 1, &text->at));
    text->end = text->at + length;
    return GRAPH_OK;
}

graph_status npy_header_read(reading *job, npy_header *header) {
    span text;
    TRY(parse_dictionary(job, &text));
    *header = (npy_header){0};
    span type = value_of(text, "descr");
    span order = value_of(text, "fortran_order");
    header->by_columns = span_starts_with(order, "True");
    if (!read_shape(value_of(text, "shape"), header) || span_length(type) == 0 ||
        !(header->by_columns || span_starts_with(order, "False"))) {
        return READ_FAIL(job, "the header is damaged, or has a size beyond 2^63; write it again");
    }
    if (!read_type(type, header)) {
        return READ_FAIL(job,
                         "its type, %s, is not a plain number; save array.astype('float64'), or "
                         "use scipy.sparse.save_npz for a sparse matrix",
                         span_excerpt(span_next_word(&type)).text);
    }
    return GRAPH_OK;
}

npy_header npy_header_of(graph_type type, bool complex, int64_t rows, int64_t cols) {
    return (npy_header){.kind = (char)(complex ? 'c' : KINDS[type]),
                        .type = type,
                        .item_bytes = (int64_t)graph_type_size(type) * (complex ? 2 : 1),
                        .dimensions = 2,
                        .rows = rows,
                        .cols = cols};
}

graph_status npy_header_write(byte_sink *sink, const npy_header *header) {
    char bytes[NPY_HEADER_BYTES];
    char shape[2 * NUMBER_BYTES] = "";
    if (header->dimensions > 0) {
        snprintf(shape, sizeof shape, header->dimensions == 1 ? "%lld," : "%lld, %lld",
                 (long long)header->rows, (long long)header->cols);
    }
    const char prefix[] = {1, 0, NPY_HEADER_BYTES - PREFIX_BYTES, 0};
    memcpy(span_copy(bytes, span_of(MAGIC)), prefix, sizeof prefix);
    int length = PREFIX_BYTES;
    length += snprintf(bytes + length, NPY_HEADER_BYTES - PREFIX_BYTES,
                       "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }",
                       header->item_bytes == 1 || header->kind == 'S' ? '|' : '<', header->kind,
                       (int)header->item_bytes, shape);
    memset(bytes + length, ' ', (size_t)(NPY_HEADER_BYTES - length));
    bytes[NPY_HEADER_BYTES - 1] = '\n';
    return sink_write(sink, bytes, sizeof bytes);
}
