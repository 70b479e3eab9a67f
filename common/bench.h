/* Everything that a file in bench/ needs. docs/adding-a-benchmark.md walks through it. */
#ifndef CG_BENCH_H
#define CG_BENCH_H

#include "device/quirks.h"
#include "measure/arrays.h"
#include "measure/case.h"
#include "measure/kernel.h"
#include "measure/trial.h"

#include <math.h>

#endif
