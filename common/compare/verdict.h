/* Whether a figure has changed between two runs. docs/comparing.md gives the reasoning. */
#ifndef CG_VERDICT_H
#define CG_VERDICT_H

#include "results/grid.h"

typedef enum { CG_SAME, CG_BETTER, CG_WORSE, CG_CANNOT_TELL, CG_VERDICT_COUNT } cg_verdict;

const char *cg_verdict_name(cg_verdict verdict);

/* How a kind of figure behaves between runs, as fractions of it. */
typedef struct {
    double spread;    /* its usual standard deviation */
    double threshold; /* the least change that is worth a verdict */
} cg_steadiness;

cg_steadiness cg_steadiness_of(const cg_row *row);

/* Whether it is a CPU's headline figure of a kind that is steady unless others use its cores. */
bool cg_row_shows_sharing(const cg_row *row);

typedef struct {
    double threshold;  /* NAN for the default of the figure's kind */
    size_t test_count; /* of pairs of figures that are judged together */
    bool shared;       /* the device is a CPU that others were using */
} cg_standard;

typedef struct {
    cg_verdict verdict;
    double change; /* after / before - 1; NAN unless both have values */
} cg_judgement;

cg_judgement cg_verdict_of(const cg_cell *before, const cg_cell *after, cg_standard standard);

/* The chance that Student's t with these degrees of freedom exceeds `t`. */
double cg_student_tail(double t, size_t degrees);

#endif
