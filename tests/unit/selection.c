/* Choosing metrics and devices. */
#include "unit.h"

#include "device/identity.h"
#include "run/plan.h"

#include <stdlib.h>

static const cg_sweep sizes = {.unit = "bytes", 4, 64, 4};
static const cg_case late_cases[] = {
    {.metric = "late.a"}, {.metric = "late.b.x"}, {.metric = "late.a", .sweep = &sizes}};
static const cg_case early_cases[] = {{.metric = "early.b.x"}};
static const cg_program late = {"late", "", 2, true, late_cases, 3, false},
                        early = {"early", "", 1, false, early_cases, 1, false};

/* The plan as "metric:x " for each job, or its error. */
static cg_error planned(cg_mode mode, char *selector)
{
    const cg_program *const programs[] = {&late, &early, nullptr};
    cg_error text = {""};
    cg_plan plan;
    cg_plan_make(&plan, programs, &selector, selector != nullptr, mode, &text);
    for (size_t i = 0; i < plan.count; i++)
        cg_append(text.text, sizeof text.text, "%s:%d ", plan.jobs[i].of->metric,
                  (int)plan.jobs[i].request.x);
    cg_plan_free(&plan);
    return text;
}

TEST(selectors_pick_rows_in_order)
{
    assert_string_equal(planned(CG_MODE_FULL, nullptr).text,
                        "early.b.x:0 late.a:0 late.b.x:0 late.a:4 late.a:16 late.a:64 ");
    assert_string_equal(planned(CG_MODE_QUICK, nullptr).text, "late.a:0 late.b.x:0 ");
    assert_string_equal(planned(CG_MODE_QUICK, "EARLY").text, "early.b.x:0 ");
    assert_string_equal(planned(CG_MODE_FULL, "*.b.*").text, "early.b.x:0 late.b.x:0 ");
    assert_string_equal(planned(CG_MODE_CHECK, "late.a").text, "late.a:0 late.a:4 ");
    assert_has(planned(CG_MODE_FULL, "late.c.x").text, "did you mean late.b.x?");
}

static unsigned chosen_by(const char *selector)
{
    static const cg_names devices[] = {
        {"nvidia-h100", "gpu", "NVIDIA H100", "NVIDIA CUDA"},
        {"nvidia-h100-2", "gpu", "NVIDIA H100", "NVIDIA CUDA"},
        {"pocl5-xeon", "cpu", "Xeon with GPU", "Portable Computing Language"}};
    bool chosen[3] = {};
    cg_error error;
    bool found = cg_identity_select(devices, 3, selector, chosen, &error);
    unsigned mask = (unsigned)(chosen[0] | chosen[1] << 1 | chosen[2] << 2);
    assert_int_equal(found, mask != 0);
    return mask;
}

TEST(devices_answer_to_type_index_id_and_name)
{
    assert_int_equal(chosen_by("GPU"), 3);
    assert_int_equal(chosen_by("2"), 4);
    assert_int_equal(chosen_by("5"), 0);
    assert_int_equal(chosen_by("nvidia-h100"), 1);
    assert_int_equal(chosen_by("h100"), 3);
    assert_int_equal(chosen_by("portable"), 4);
    assert_int_equal(chosen_by("radeon"), 0);
}

TEST(ids_are_distinct_slugs_whatever_the_order)
{
    constexpr int COUNT = 6;
    static const char *const names[] = {"",       "7",        "../..",           "Card",
                                        "Card 2", "\xc3\xa9", "Card (TM) @ 3GHz"};
    cg_device *devices = calloc(COUNT, sizeof *devices), *forward[COUNT], *backward[COUNT];
    for (int trial = 0; trial < 200; trial++) {
        char ids[COUNT][sizeof devices->id];
        for (size_t i = 0; i < COUNT; i++) {
            forward[i] = backward[COUNT - 1 - i] = &devices[i];
            cg_format(devices[i].name, CG_NAME_SIZE, "%s", names[random_below(CG_COUNT(names))]);
            cg_format(devices[i].pci_address, sizeof devices->pci_address, "%zu", i);
        }
        cg_identity_assign(forward, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            memcpy(ids[i], devices[i].id, sizeof ids[i]);
            assert_int_equal(strspn(ids[i], "abcdefghijklmnopqrstuvwxyz0123456789-"),
                             strlen(ids[i]));
            assert_true(ids[i][strspn(ids[i], "0123456789")]);
            for (size_t k = 0; k < i; k++)
                assert_string_not_equal(ids[i], ids[k]);
        }
        cg_identity_assign(backward, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            assert_string_equal(ids[i], devices[i].id);
    }
    free(devices);
}

RUN_TESTS(T(selectors_pick_rows_in_order), T(devices_answer_to_type_index_id_and_name),
          T(ids_are_distinct_slugs_whatever_the_order))
