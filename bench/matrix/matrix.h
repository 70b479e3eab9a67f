/* The instructions of matrix units, and their operands. Neither needs a device. */
#ifndef CG_MATRIX_H
#define CG_MATRIX_H

#include "bench.h"

typedef enum { CG_FP16, CG_BF16, CG_TF32, CG_FP64, CG_INT8, CG_FP8 } cg_operand_type;

/* A family of instructions that lay their operands out alike. */
typedef enum { CG_MMA, CG_VOLTA_MMA, CG_WGMMA, CG_AMD, CG_DPAS } cg_family;

typedef struct {
    const char *kind; /* its variant's name */
    cg_operand_type type;
    cg_family family;
    unsigned m, n, k;
    unsigned lanes;       /* work-items that hold different operands */
    unsigned wave;        /* work-items that share one product */
    unsigned first, last; /* NVIDIA's compute capabilities that have it */
    const char *where;    /* AMD's chips, or Intel's extension */
    const char *options;  /* for kernels/matrix.cl */
} cg_instruction;

/* The likeliest first, ended by an empty row. (instructions.c) */
extern const cg_instruction cg_instructions[];

/* `sub_group` is the smallest that an Intel device has. */
bool cg_instruction_fits(const cg_instruction *instruction, const cg_device *device,
                         size_t sub_group);
void cg_instruction_options(const cg_instruction *instruction, char *out, size_t capacity);

/* A and -A + G are multiplied by B in turn. G is 1 in the first column and otherwise 0, so sums
 * grow with every round, and slowly enough to stay exact in fp8's 14 bits. (operands.c) */
static constexpr int CG_MATRIX_MOST_ROUNDS = 512;

typedef struct {
    unsigned char a[2][2048], b[8192];
} cg_operands;

typedef struct {
    int64_t start, gain; /* the sums of all the elements of A * B and of G * B */
} cg_products;

cg_products cg_operands_make(cg_operands *operands, const cg_instruction *instruction);
unsigned cg_operand_bytes(cg_operand_type type);

#endif
