/* Measures one row: searches the case's variants and samples the best that proves right. */
#ifndef CG_MEASURE_H
#define CG_MEASURE_H

#include "measure/session.h"

/* `x` is the position in the case's sweep, or 0. The search is traced on stderr. */
void cg_measure(cg_session *session, const cg_case *of, uint64_t x, cg_outcome *outcome);

#endif
