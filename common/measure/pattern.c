#include "measure/pattern.h"

#include "base/util.h"

#include <string.h>

/* The two lowest bits stay clear, which leaves room for the carries of a + 3b. */
static constexpr int INPUT_SLOPE = 4;

static uint32_t input_word(cg_input input, uint32_t j, uint32_t tile)
{
    /* Both inputs share sign and exponent. The top bit of the mantissa is left for the slope. */
    uint64_t random = cg_hash(j);
    uint32_t sign = (uint32_t)(random >> 63), exponent = 120 + (uint32_t)(random >> 59 & 15);
    uint32_t mantissa = (uint32_t)(random >> (input == CG_A ? 0 : 24)) & 0x3ffffc;
    return (sign << 31 | exponent << 23 | mantissa) + tile * INPUT_SLOPE;
}

static float input_value(cg_input input, uint32_t j, uint32_t tile)
{
    uint32_t word = input_word(input, j, tile);
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

void cg_pattern_of_input(cg_pattern *pattern, cg_input input)
{
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++)
        pattern->tile[j] = input_word(input, j, 0);
    pattern->slope = INPUT_SLOPE;
}

void cg_pattern_of_series(cg_pattern *pattern, uint32_t start, uint32_t step)
{
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++)
        pattern->tile[j] = start + j * step;
    pattern->slope = CG_TILE_WORDS * step;
}

static uint32_t blend_word(float a_factor, float b_factor, uint32_t j, uint32_t tile)
{
    float value = a_factor * input_value(CG_A, j, tile) + b_factor * input_value(CG_B, j, tile);
    uint32_t word = 0;
    memcpy(&word, &value, sizeof word);
    return word;
}

void cg_pattern_of_blend(cg_pattern *pattern, float a_factor, float b_factor)
{
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++)
        pattern->tile[j] = blend_word(a_factor, b_factor, j, 0);
    pattern->slope = blend_word(a_factor, b_factor, 0, 1) - pattern->tile[0];
}

uint32_t cg_pattern_word_sum(uint64_t tiles)
{
    uint64_t first = 0;
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++)
        first += input_word(CG_A, j, 0);
    return (uint32_t)(tiles * first + tiles * (tiles - 1) / 2 * INPUT_SLOPE * CG_TILE_WORDS);
}

double cg_pattern_dot(uint64_t tiles)
{
    /* Each product is (a + t * step)(b + t * step), summed over t. */
    double n = (double)tiles, sum_t = n * (n - 1) / 2, sum_tt = sum_t * (2 * n - 1) / 3, dot = 0;
    for (uint32_t j = 0; j < CG_TILE_WORDS; j++) {
        double a = input_value(CG_A, j, 0), b = input_value(CG_B, j, 0);
        double step = input_value(CG_A, j, 1) - a;
        dot += n * a * b + sum_t * step * (a + b) + sum_tt * step * step;
    }
    return dot;
}

uint32_t cg_pattern_churned(uint32_t word, uint32_t addend, uint64_t steps)
{
    while (steps--)
        word = (word ^ word >> 15) * 0x2c1b3c6dU + addend;
    return word;
}

/* Loops of a fixed length become vector code at -O2. */
static constexpr int BLOCK = 256;

void cg_pattern_write(const cg_pattern *restrict pattern, uint32_t *restrict words, uint64_t count)
{
    for (uint64_t i = 0; i < count; i += BLOCK) {
        const uint32_t *tile = pattern->tile + i % CG_TILE_WORDS;
        uint32_t rise = (uint32_t)(i / CG_TILE_WORDS) * pattern->slope;
        if (count - i >= BLOCK)
            for (size_t k = 0; k < BLOCK; k++)
                words[i + k] = tile[k] + rise;
        else
            for (size_t k = 0; k < count - i; k++)
                words[i + k] = tile[k] + rise;
    }
}

uint64_t cg_pattern_compare(const cg_pattern *pattern, const uint32_t *words, uint64_t count)
{
    uint64_t differing = 0;
    for (uint64_t i = 0; i < count; i += BLOCK) {
        const uint32_t *tile = pattern->tile + i % CG_TILE_WORDS;
        uint32_t rise = (uint32_t)(i / CG_TILE_WORDS) * pattern->slope, here = 0;
        if (count - i >= BLOCK)
            for (size_t k = 0; k < BLOCK; k++)
                here += words[i + k] != tile[k] + rise;
        else
            for (size_t k = 0; k < count - i; k++)
                here += words[i + k] != tile[k] + rise;
        differing += here;
    }
    return differing;
}
