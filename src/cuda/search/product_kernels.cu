/* The product filter on the GPU: packs the points, and tests every row against every query. */
#include "cuda/search/mirror.cuh"

/* Rounds two values to float16, and adds the squares of the rounded values to `*square`. */
DEVICE uint32_t pack_two(float first, float second, float *square) {
    __half2 both = __floats2half2_rn(first, second);
    float2 rounded = __half22float2(both);
    *square += rounded.x * rounded.x + rounded.y * rounded.y;
    uint32_t bits = 0;
    memcpy(&bits, &both, sizeof bits);
    return bits;
}

template <typename Value>
struct four_values {
    Value at[4];
};

/* One of the two rows that a lane packs. `Value` is the type in which the input is stored. */
template <typename Value>
struct packing_row {
    int64_t position;
    bool present;
    transformed_row row;
    double square;

    /* Each step of packing waits for the previous one, so the whole row is prefetched here. */
    __device__ packing_row(const pack_job &job, int64_t group, int half)
        : position(group * GROUP_ROWS + row_in_group(lane() / 4, half)), square(0) {
        row = packed_row(&job, position, &present);
        prefetch_values(values(), row.given.count, lane() % 4, 4);
    }

    __device__ const Value *values() const {
        return sizeof(Value) == sizeof(double) ? (const Value *)row.given.doubles
                                               : (const Value *)row.given.values;
    }

    __device__ four_values<Value> load(int64_t col) const {
        auto one = [&](int at) { return col + at < row.given.count ? values()[col + at] : 0; };
        return {{one(0), one(1), one(2), one(3)}};
    }

    /* Packs four columns. Their squares are added in float32, which saves three conversions. */
    __device__ uint2 pack(const pack_job &job, double scale, int64_t col,
                          const four_values<Value> &given) {
        auto value = [&](int at) {
            double one =
                sizeof(Value) == sizeof(double) ? within_float32_range(given.at[at]) : given.at[at];
            return present ? product_value(&job, &row, scale, col + at, one) : 0;
        };
        float part = 0;
        uint2 packed = {pack_two(value(0), value(1), &part), pack_two(value(2), value(3), &part)};
        square += part;
        return packed;
    }

    __device__ void write_bias(const pack_job &job) const {
        double whole = warp_sum<4>(square);
        if (lane() % 4 == 0) {
            job.out.biases[position] = present ? (float)(-whole / 2) : ABSENT_BIAS;
        }
    }
};

/* One warp packs each group. The instruction wants the words of two queries interleaved, and those
 * of two rows one after the other. Queries that will be gathered are stored row-major instead. */
template <typename Value>
DEVICE void pack_groups(const pack_job &args) {
    int64_t steps = args.out.width / STEP_COLUMNS;
    double scale = transform_scale(&args.space);
    FOR_EACH_WARP_ITEM(group, args.positions / GROUP_ROWS) {
        packing_row<Value> first(args, group, 0);
        packing_row<Value> second(args, group, 1);
        for (int64_t step = 0; step < steps; step++) {
            int64_t col = step * STEP_COLUMNS + lane() % 4 * 4;
            four_values<Value> given[2] = {first.load(col), second.load(col)};
            uint2 a = first.pack(args, scale, col, given[0]);
            uint2 b = second.pack(args, scale, col, given[1]);
            if (args.gathered) {
                __half *values = (__half *)args.out.values + col;
                *(uint2 *)(values + first.position * args.out.width) = a;
                *(uint2 *)(values + second.position * args.out.width) = b;
            } else {
                ((uint4 *)args.out.values)[(group * steps + step) * WARP_THREADS + lane()] =
                    args.of_queries ? query_word(a, b) : uint4{a.x, a.y, b.x, b.y};
            }
        }
        first.write_bias(args);
        second.write_bias(args);
    }
}

SHAPED_KERNEL(pack_product, pack_job, WARP_THREADS, ANY_BLOCK, 0) {
    pack_groups<float>(args);
}

SHAPED_KERNEL(pack_product_float64, pack_job, WARP_THREADS, ANY_BLOCK, 0) {
    pack_groups<double>(args);
}

template <int STEPS>
DEVICE void filter_product(const product_args &args) {
    filter_panels<STEPS, adjacent_queries, one_way_test>(args);
}

PRODUCT_KERNELS(filter_product, product_args)
