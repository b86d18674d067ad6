/* Writes .npz as SciPy's CSR, or as numpy.savez would a dense matrix. The members are stored, not
 * deflated: this is the format for speed. */
#include "io/formats/formats.h"
#include "io/formats/npy.h"
#include "io/metadata/metadata.h"
#include "io/table/table_entries.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct zip_writer {
    struct archive *archive;
    writing *job;
    const npz_member *members; /* to write in place of the job's table */
    int member_count;
    graph_status status; /* of the sink */
    byte_sink member;    /* feeds the archive */
} zip_writer;

static la_ssize_t write_to_sink(struct archive *archive, void *state, const void *bytes,
                                size_t count) {
    (void)archive;
    zip_writer *zip = state;
    if (zip->status == GRAPH_OK) {
        zip->status = sink_write(&zip->job->sink, bytes, (int64_t)count);
    }
    /* Always report success, so that libarchive finishes normally and frees its memory. */
    return (la_ssize_t)count;
}

static graph_status outcome(const zip_writer *zip, bool succeeded) {
    TRY(zip->status);
    return succeeded
               ? GRAPH_OK
               : FAIL(zip->job->scratch->context, GRAPH_ERROR_MEMORY,
                      "%s: libarchive cannot write a zip; free some memory", zip->job->sink.name);
}

static graph_status write_to_member(void *state, const char *bytes, int64_t count) {
    zip_writer *zip = state;
    return outcome(zip, archive_write_data(zip->archive, bytes, (size_t)count) == count);
}

static graph_status begin_member(zip_writer *zip, const char *name, npy_header header,
                                 int dimensions) {
    TRY(sink_flush(&zip->member));
    header.dimensions = dimensions;
    struct archive_entry *entry = archive_entry_new();
    TRY(outcome(zip, entry));
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, NPY_HEADER_BYTES + header.rows * header.cols * header.item_bytes);
    bool written = archive_write_header(zip->archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    TRY(outcome(zip, written));
    return npy_header_write(&zip->member, &header);
}

static graph_status write_array(zip_writer *zip, const char *name, graph_array values,
                                graph_array imaginary, int dimensions) {
    TRY(begin_member(zip, name,
                     npy_header_of(values.type, imaginary.data, values.rows, values.cols),
                     dimensions));
    return sink_write_elements(&zip->member, &values, &imaginary);
}

static graph_type offset_type(const graph_table *table) {
    return table->entries > INT32_MAX ? GRAPH_INT64 : GRAPH_INT32;
}

/* In these three, `member` is the archive's sink. */
static graph_status write_indices(writing *job, const row_chunk *chunk, void *member) {
    (void)job;
    graph_array indices = graph_table_col_indices(chunk->view);
    return sink_write_elements(member, &indices, &(graph_array){0});
}

static graph_status write_offsets(writing *job, const row_chunk *chunk, void *member) {
    const graph_table *view = chunk->view;
    int64_t at = 0;
    for (int64_t row = chunk->first_row + (chunk->first_row > 0); row <= chunk->end_row; row++) {
        while (at < view->entries && view->row_indices[at] < row) {
            at++;
        }
        /* Little-endian, so an int32 is the first half of an int64. */
        int64_t offset = chunk->entries_before + at;
        TRY(sink_write(member, &offset, (int64_t)graph_type_size(offset_type(&job->table))));
    }
    return GRAPH_OK;
}

static graph_status write_values(writing *job, const row_chunk *chunk, void *member) {
    static const float one = 1;
    (void)job;
    graph_array values = chunk->view->values;
    if (!values.data) {
        values = graph_array_vector(&one, chunk->view->entries, GRAPH_FLOAT32, GRAPH_HOST);
        values.row_stride = 0;
    }
    return sink_write_elements(member, &values, &chunk->view->imaginary);
}

static graph_status write_vector(zip_writer *zip, const char *name, npy_header header,
                                 chunk_writer *write) {
    TRY(begin_member(zip, name, header, 1));
    return writing_each_chunk(zip->job, true, write, &zip->member);
}

static graph_status write_sparse(zip_writer *zip, const graph_table *table) {
    const int64_t shape[] = {table->rows, table->cols};
    TRY(write_vector(zip, "indices.npy", npy_header_of(GRAPH_INT32, false, table->entries, 1),
                     write_indices));
    TRY(write_vector(zip, "indptr.npy",
                     npy_header_of(offset_type(table), false, table->rows + 1, 1), write_offsets));
    TRY(begin_member(zip, "format.npy",
                     (npy_header){.kind = 'S', .item_bytes = 3, .rows = 1, .cols = 1}, 0));
    TRY(sink_write(&zip->member, "csr", 3));
    TRY(write_array(zip, "shape.npy", graph_array_vector(shape, 2, GRAPH_INT64, GRAPH_HOST),
                    (graph_array){0}, 1));
    return write_vector(
        zip, "data.npy",
        npy_header_of(table_value_type(table), table->imaginary.data, table->entries, 1),
        write_values);
}

/* SciPy ignores arrays that it does not know, so the metadata can be one more. */
static graph_status write_metadata(zip_writer *zip) {
    span text;
    TRY(metadata_format(zip->job, "", &text));
    return write_array(zip, METADATA_ARRAY ".npy",
                       graph_array_vector(text.at, span_length(text), GRAPH_UINT8, GRAPH_HOST),
                       (graph_array){0}, 1);
}

static graph_status write_contents(zip_writer *zip) {
    const graph_table *table = &zip->job->table;
    if (!zip->members) {
        TRY(table->dense ? write_array(zip, "arr_0.npy", table->values, table->imaginary, 2)
                         : write_sparse(zip, table));
        return metadata_is_needed(zip->job) ? write_metadata(zip) : GRAPH_OK;
    }
    for (const npz_member *at = zip->members; at < zip->members + zip->member_count; at++) {
        TRY(write_array(zip, at->name, at->values, (graph_array){0}, at->dimensions));
    }
    return GRAPH_OK;
}

static graph_status write_zip(zip_writer *zip) {
    TRY(outcome(zip, zip->archive && archive_write_set_format_zip(zip->archive) == ARCHIVE_OK &&
                         archive_write_zip_set_compression_store(zip->archive) == ARCHIVE_OK &&
                         archive_write_set_bytes_per_block(zip->archive, 0) == ARCHIVE_OK &&
                         archive_write_open(zip->archive, zip, NULL, write_to_sink, NULL) ==
                             ARCHIVE_OK));
    TRY(write_contents(zip));
    TRY(sink_flush(&zip->member));
    return outcome(zip, archive_write_close(zip->archive) == ARCHIVE_OK);
}

graph_status npz_write_members(writing *job, const npz_member *members, int count) {
    zip_writer zip = {
        .archive = archive_write_new(), .job = job, .members = members, .member_count = count};
    sink_open_relay(job->scratch->context, write_to_member, &zip, &zip.member);
    graph_status status = write_zip(&zip);
    zip.status = status;
    archive_write_free(zip.archive);
    return scope_finish(&zip.member.memory, status);
}

graph_status npz_write(writing *job) {
    graph_table *table = &job->table;
    if (!table->dense) {
        TRY(writing_make_canonical(job));
    }
    if (!table->dense && table->values.type == GRAPH_FLOAT16) {
        /* SciPy's sparse matrices have no float16. */
        TRY(elements_narrow(job->scratch, &table->values, GRAPH_FLOAT32));
    }
    return npz_write_members(job, NULL, 0);
}
