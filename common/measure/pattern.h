/* The contents of a large array, described briefly enough for the host to work out results.
 *
 * An array is a run of tiles. Word j of tile t is tile[j] + t * slope, so no two tiles are alike,
 * and a launch that reads or writes the wrong part of an array is caught. */
#ifndef CG_PATTERN_H
#define CG_PATTERN_H

#include <stddef.h>
#include <stdint.h>

static constexpr int CG_WORD = sizeof(uint32_t); /* in bytes */
static constexpr int CG_TILE_WORDS = 16384;
static constexpr int CG_TILE_BYTES = CG_WORD * CG_TILE_WORDS;

/* As a float it is not a number, so that it spoils any sum. */
#define CG_POISON 0xffdeadffU

typedef struct {
    uint32_t tile[CG_TILE_WORDS];
    uint32_t slope;
} cg_pattern;

typedef enum { CG_A, CG_B } cg_input;

/* Pseudo-random floats of both signs over 16 binades. They are chosen so that 2a, a + b and a + 3b
 * are exact, fused or not, and are again patterns. */
void cg_pattern_of_input(cg_pattern *pattern, cg_input input);

/* The words start, start + step, start + 2 * step and so on. */
void cg_pattern_of_series(cg_pattern *pattern, uint32_t start, uint32_t step);

/* a_factor * a + b_factor * b, for factors that keep it exact. */
void cg_pattern_of_blend(cg_pattern *pattern, float a_factor, float b_factor);

/* Of the first tiles of the inputs: the wrapping sum of a's words, and the dot product. */
uint32_t cg_pattern_word_sum(uint64_t tiles);
double cg_pattern_dot(uint64_t tiles);

/* What so many steps of CHURN in kernels/prelude.cl make of a word. */
uint32_t cg_pattern_churned(uint32_t word, uint32_t addend, uint64_t steps);

/* Patterns in host memory. The second returns how many words differ. */
void cg_pattern_write(const cg_pattern *pattern, uint32_t *words, uint64_t count);
uint64_t cg_pattern_compare(const cg_pattern *pattern, const uint32_t *words, uint64_t count);

#endif
