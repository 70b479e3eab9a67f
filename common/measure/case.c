#include "measure/case.h"

const cg_unit cg_gflops = {"GFLOP/s", true, 1e-9};
const cg_unit cg_gops = {"GOP/s", true, 1e-9};
const cg_unit cg_gbytes = {"GB/s", true, 1e-9};
const cg_unit cg_speedup = {"x", true, 1};
const cg_unit cg_milliseconds = {"ms", false, 1e3};
const cg_unit cg_microseconds = {"us", false, 1e6};
const cg_unit cg_nanoseconds = {"ns", false, 1e9};
