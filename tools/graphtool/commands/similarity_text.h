#pragma once

#include "cli/search/similarity.h"

/* Does the whole job of similarity with --text-column, after job_begin. */
graph_status similarity_of_texts(job *run, const similarity_options *options);
