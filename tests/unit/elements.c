/* The types of a user's kernel. */
#include "unit.h"

#include "task/element.h"

static const cg_element *named(const char *type, unsigned expected_lanes)
{
    unsigned lanes = 0;
    const cg_element *element = cg_element_named(type, &lanes);
    assert_non_null(element);
    assert_int_equal(lanes, expected_lanes);
    return element;
}

TEST(types_are_read_as_drivers_spell_them)
{
    assert_string_equal(named("unsigned int*", 1)->name, "uint");
    assert_string_equal(named("float3*", 4)->name, "float");
    assert_string_equal(named("short16", 16)->name, "short");
    assert_null(cg_element_named("float5", &(unsigned){}));
    assert_null(cg_element_named("struct point", &(unsigned){}));
}

TEST(every_finite_half_survives_a_round_trip)
{
    const cg_element *half = named("half", 1);
    assert_true(cg_element_get(half, &(uint16_t){0xc500}, 0) == -5);
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t again = 0;
        long double value = cg_element_get(half, &(uint16_t){(uint16_t)bits}, 0);
        if (!isfinite(value))
            continue;
        cg_element_put(half, &again, 0, value);
        assert_int_equal(again, bits);
    }
}

TEST(floats_agree_within_the_tolerance_and_integers_exactly)
{
    cg_error why;
    const cg_element *single = named("float", 1);
    const float expected[] = {100, 0, NAN};
    assert_true(
        cg_elements_agree(single, (float[]){100.005F, 0.001F, NAN}, expected, 3, NAN, &why));
    assert_false(cg_elements_agree(single, (float[]){100, 0.1F, NAN}, expected, 3, NAN, &why));
    assert_has(why.text, "number 1");
    assert_false(cg_elements_agree(single, (float[]){NAN, 0, NAN}, expected, 3, NAN, &why));
    assert_false(cg_elements_agree(named("ulong", 1), &(uint64_t){UINT64_MAX},
                                   &(uint64_t){UINT64_MAX - 1}, 1, 0.5, &why));
}

RUN_TESTS(T(types_are_read_as_drivers_spell_them), T(every_finite_half_survives_a_round_trip),
          T(floats_agree_within_the_tolerance_and_integers_exactly))
