/* The CUDA back end: the tables and the kernels of all topics. */
#include "cuda/runtime/convert.h"
#include "cuda/runtime/gpu.h"

#define DECLARE_TABLE(topic) extern const struct topic##_ops cuda_##topic##_ops;
BACKEND_TOPICS(DECLARE_TABLE)

#define TABLE_ENTRY(topic) .topic = &cuda_##topic##_ops,
const backend cuda_backend = {.device = &cuda_device_ops, BACKEND_TOPICS(TABLE_ENTRY)};

#define DECLARE_KERNELS(topic) extern const kernel *const topic##_kernels[];
BACKEND_TOPICS(DECLARE_KERNELS)

const kernel *kernel_at(int index) {
    static const kernel *const runtime_kernels[] = {&convert_kernel, NULL};
#define KERNELS_ENTRY(topic) topic##_kernels,
    static const kernel *const *const topics[] = {runtime_kernels, BACKEND_TOPICS(KERNELS_ENTRY)};
    for (size_t topic = 0; topic < sizeof topics / sizeof *topics; topic++) {
        for (const kernel *const *listed = topics[topic]; *listed; listed++) {
            if (index-- == 0) {
                return *listed;
            }
        }
    }
    return NULL;
}
