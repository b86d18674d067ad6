#include "io/read/row_attributes.h"

#include "io/anndata/h5ad.h"
#include "io/formats/formats.h"

bool row_attributes_recognise(const byte_source *source) {
    return hdf5_recognise(source) || graphml_recognise(source) || gml_recognise(source);
}

static graph_status run_reader(reading *job) {
    if (hdf5_recognise(&job->source)) {
        return h5ad_read_obs(job);
    }
    job->options.weights = "none";
    TRY(graphml_recognise(&job->source) ? graphml_read(job) : gml_read(job));
    return job->table->attributes
               ? GRAPH_OK
               : READ_FAIL(job, "its vertices have no attributes; give a file that has some");
}

graph_status row_attributes_read(reading *job, graph_table *rows) {
    graph_table *table = job->table;
    scope *keep = job->keep;
    *rows = (graph_table){.format = "attributes"};
    job->table = rows;
    job->keep = job->scratch;
    graph_status status = run_reader(job);
    job->table = table;
    job->keep = keep;
    return status;
}
