/* The opening of a report: what a reader wants to know, in sentences made from the data. */
#ifndef CG_FINDINGS_H
#define CG_FINDINGS_H

#include "runs.h"

/* Both write HTML about joined runs. */
void cg_findings_leaders(FILE *out, const cg_runs *runs);
void cg_findings_suspects(FILE *out, const cg_runs *runs);

#endif
