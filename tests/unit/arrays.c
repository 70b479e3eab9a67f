/* The sizes and the contents of large arrays. */
#include "unit.h"

#include "measure/capacity.h"
#include "measure/pattern.h"

static uint64_t random_size(unsigned least_power, unsigned most_power)
{
    uint64_t power = UINT64_C(1) << (least_power + random_below(most_power - least_power));
    return power + random_below(2) * random_below(power);
}

TEST(arrays_fit_the_device_and_the_container)
{
    static cg_device device;
    for (int trial = 0; trial < 5000; trial++) {
        bool cpu = random_below(2);
        cg_format(device.type, sizeof device.type, cpu ? "cpu" : "gpu");
        device.global_bytes = random_size(26, 38);
        device.max_allocation_bytes = random_size(25, 40);
        device.cache_bytes = random_size(10, 29);
        cg_host host = {random_size(26, 40), random_size(20, 30)};
        cg_capacity plan = cg_capacity_plan(&device, host);
        assert_true(4 * plan.array_bytes <= device.global_bytes / 2);
        assert_true(!cpu || 4 * plan.array_bytes <= host.available_bytes / 2);
        assert_true(2 * plan.transfer_bytes <= host.available_bytes / 2);
        assert_true(plan.piece_bytes <= device.max_allocation_bytes);
        assert_true(plan.array_bytes <= CG_MAX_PIECES * plan.piece_bytes);
        assert_true(plan.floor_bytes >= 3 * cg_max(device.cache_bytes, cpu ? host.cache_bytes : 0));
    }
}

static constexpr int TILES = 5;
static constexpr int WORDS = TILES * CG_TILE_WORDS;
static cg_pattern pattern;
static union {
    uint32_t words[WORDS];
    float values[WORDS];
} a, b, c;

static void write_inputs()
{
    cg_pattern_of_input(&pattern, CG_B);
    cg_pattern_write(&pattern, b.words, WORDS);
    cg_pattern_of_input(&pattern, CG_A);
    cg_pattern_write(&pattern, a.words, WORDS);
}

TEST(closed_forms_match_plain_loops)
{
    write_inputs();
    uint32_t sum = 0;
    double dot = 0;
    for (size_t i = 0; i < WORDS; i++) {
        sum += a.words[i];
        dot += (double)a.values[i] * b.values[i];
        c.values[i] = fmaf(3, b.values[i], a.values[i]);
        assert_true((double)c.values[i] == a.values[i] + 3.0 * b.values[i]);
    }
    assert_int_equal(sum, cg_pattern_word_sum(TILES));
    assert_near(cg_pattern_dot(TILES) / dot, 1, 1e-12);
    cg_pattern_of_blend(&pattern, 1, 3);
    assert_int_equal(cg_pattern_compare(&pattern, c.words, WORDS), 0);
}

TEST(any_wrong_bit_or_place_is_found)
{
    write_inputs();
    assert_int_equal(cg_pattern_compare(&pattern, a.words + CG_TILE_WORDS, CG_TILE_WORDS),
                     CG_TILE_WORDS);
    for (int trial = 0; trial < 100; trial++) {
        uint64_t count = 1 + random_below(WORDS), at = trial % 2 ? count - 1 : random_below(count);
        uint32_t bit = 1U << random_below(32);
        a.words[at] ^= bit;
        assert_int_equal(cg_pattern_compare(&pattern, a.words, count), 1);
        a.words[at] ^= bit;
    }
}

RUN_TESTS(T(arrays_fit_the_device_and_the_container), T(closed_forms_match_plain_loops),
          T(any_wrong_bit_or_place_is_found))
