#include "measure/case.h"

const cg_unit cg_gflops = {"GFLOP/s", true, 1e-9};
const cg_unit cg_gops = {"GOP/s", true, 1e-9};
const cg_unit cg_gbytes = {"GB/s", true, 1e-9};
const cg_unit cg_microseconds = {"us", false, 1e6};
