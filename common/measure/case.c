#include "measure/case.h"

const cg_unit cg_gflops = {"GFLOP/s", true, 1e-9};
const cg_unit cg_gops = {"GOP/s", true, 1e-9};
const cg_unit cg_gbytes = {"GB/s", true, 1e-9};
const cg_unit cg_speedup = {"x", true, 1};
const cg_unit cg_milliseconds = {"ms", false, 1e3};
const cg_unit cg_microseconds = {"us", false, 1e6};
const cg_unit cg_nanoseconds = {"ns", false, 1e9};

uint64_t cg_sweep_next(const cg_sweep *sweep, uint64_t x)
{
    return sweep->halves ? x + cg_floor_pow2(x) / 2 : x * sweep->factor;
}

double cg_sweep_position(const cg_sweep *sweep, uint64_t x)
{
    return (double)x / (sweep->divisor > 0 ? sweep->divisor : 1);
}

const char *cg_lacks_fp64(const cg_device *device)
{
    return device->fp64 ? nullptr : "the device has no double precision";
}
