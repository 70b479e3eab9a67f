/* A benchmark of your own. It takes the options of `clgauge run`, and writes the same files.
 *
 *     cc saxpy.c $(pkg-config --cflags --libs clgauge) -o saxpy && ./saxpy --device gpu
 */
#include <clgauge.h>

static constexpr size_t COUNT = 1 << 24;

static const char source[] = "kernel void saxpy(float a, global const float *x, global float *y)\n"
                             "{\n"
                             "    y[get_global_id(0)] += a * x[get_global_id(0)];\n"
                             "}\n";

static void prepare_saxpy(clgauge_trial *trial)
{
    static float x[COUNT], y[COUNT], expected[COUNT];
    const float a = 2.5F;
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = (float)(i % 1000);
        y[i] = (float)(i % 777);
        expected[i] = y[i] + a * x[i];
    }
    /* A launch reads x, and reads and writes y. */
    clgauge_kernel(trial, source, "saxpy", COUNT, 0, 3.0 * sizeof x);
    clgauge_scalar(trial, &a, sizeof a);
    clgauge_buffer(trial, "float", COUNT, x, nullptr);
    clgauge_buffer(trial, "float", COUNT, y, expected);
}

int main(int argc, char **argv)
{
    const clgauge_benchmark benchmarks[] = {{"example.saxpy", "GB/s", prepare_saxpy}};
    return clgauge_main(argc, argv, benchmarks, 1);
}
