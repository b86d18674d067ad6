/* What the first line of a KONECT file means for the entries that were read from it. */
#pragma once

#include "io/detect/layout.h"

/* An undirected network becomes a symmetric table. Repeated lines add up unless the network is
 * unweighted, and in a dynamic one only the edges that were added more often than removed stay. */
MUST_USE graph_status konect_apply(reading *job, const konect_mark *mark);
