/* Small whole numbers, which every type holds exactly. The sum of all the elements of a product
 * depends only on which elements of A and B meet, so it needs no more of a layout than k. */
#include "matrix.h"

#include <stdlib.h>
#include <string.h>

static constexpr int MOST_K = 32;

unsigned cg_operand_bytes(cg_operand_type type)
{
    static const unsigned bytes[] = {[CG_FP16] = 2, [CG_BF16] = 2, [CG_TF32] = 4,
                                     [CG_FP64] = 8, [CG_INT8] = 1, [CG_FP8] = 1};
    return bytes[type];
}

/* For a value other than 0, and below 8 in size. Devices are little-endian. */
static void put(unsigned char *to, cg_operand_type type, int value)
{
    static const int exponent_bits[] = {[CG_FP16] = 5,  [CG_BF16] = 8, [CG_TF32] = 8,
                                        [CG_FP64] = 11, [CG_INT8] = 1, [CG_FP8] = 4};
    int bits = 8 * (int)cg_operand_bytes(type), fraction = bits - 1 - exponent_bits[type],
        power = ilogb(value);
    /* The leading bit of the mantissa carries into the exponent. */
    uint64_t word = ((uint64_t)((1 << (exponent_bits[type] - 1)) - 2 + power) << fraction) +
                    ((uint64_t)abs(value) << (fraction - power));
    word = type == CG_INT8 ? (uint64_t)value : word | (uint64_t)(value < 0) << (bits - 1);
    for (int shift = 0; shift < bits; shift += 8)
        *to++ = (unsigned char)(word >> shift);
}

/* The k of an element in memory, where each lane's elements follow those of the lane before. */
static unsigned k_of(const cg_instruction *of, bool in_b, unsigned index)
{
    unsigned bytes = cg_operand_bytes(of->type), each = (in_b ? of->n : of->m) * of->k / of->lanes;
    unsigned lane = index / each, element = index % each;
    unsigned packed = bytes < 4 ? 4 / bytes : 1, slice = (unsigned)cg_max(1, of->k / of->lanes);
    switch (of->family) {
    case CG_MMA: /* A's registers alternate between the upper and the lower rows */
        return element / packed / (in_b ? 1 : 2) * 4 * packed + lane % 4 * packed +
               element % packed;
    case CG_VOLTA_MMA: /* four separate products count as one that is four times as deep */
        return lane / 4 % 4 * 4 + element;
    case CG_WGMMA: /* blocks of 8 rows by 16 bytes, two of them side by side */
        return (index * bytes / 128 % 2 * 16 + index * bytes % 16) / bytes;
    case CG_AMD:
        return lane / of->m * each + element;
    default:
        return in_b ? element : (lane * slice + element % slice) % of->k;
    }
}

/* Of either sign, from 2 to 5. */
static int draw(uint64_t n)
{
    uint64_t random = cg_hash(n);
    return (int)(2 + random % 4) * (random & 4 ? -1 : 1);
}

cg_products cg_operands_make(cg_operands *operands, const cg_instruction *of)
{
    int64_t a_sums[MOST_K] = {}, b_sums[MOST_K] = {};
    size_t bytes = cg_operand_bytes(of->type);
    memset(operands, 0, sizeof *operands);
    for (unsigned i = 0; i < of->m * of->k; i++) {
        unsigned k = k_of(of, false, i);
        put(operands->a[0] + i * bytes, of->type, draw(i));
        put(operands->a[1] + i * bytes, of->type, (k == 0) - draw(i));
        a_sums[k] += draw(i);
    }
    /* B is positive where it meets G, so that the gain cannot be 0. */
    for (unsigned i = 0; i < of->n * of->k; i++) {
        unsigned k = k_of(of, true, i);
        int value = k ? draw(~i) : abs(draw(~i));
        put(operands->b + i * bytes, of->type, value);
        b_sums[k] += value;
    }
    cg_products products = {0, of->m * b_sums[0]};
    for (unsigned k = 0; k < of->k; k++)
        products.start += a_sums[k] * b_sums[k];
    return products;
}
