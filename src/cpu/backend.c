/* The CPU back end: the tables of all topics. */
#include "cpu/runtime/loops.h"

#define DECLARE_TABLE(topic) extern const struct topic##_ops cpu_##topic##_ops;
BACKEND_TOPICS(DECLARE_TABLE)

#define TABLE_ENTRY(topic) .topic = &cpu_##topic##_ops,
const backend cpu_backend = {.device = &cpu_device_ops, BACKEND_TOPICS(TABLE_ENTRY)};
