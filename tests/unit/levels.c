/* Cache detection on recorded and made-up latency curves. */
#include "unit.h"

#include "memory/memory.h"

static constexpr int POINTS = 39;

/* An EPYC virtual machine with caches of 48 KiB and 1 MiB, and a third that it shares. */
static const double epyc[POINTS] = {1.3,  1.3,  1.29, 1.29, 1.29, 1.29, 1.3,  1.3,  1.32, 1.32,
                                    1.32, 1.38, 3.94, 3.88, 3.88, 3.89, 3.86, 3.88, 4.48, 6.32,
                                    8.39, 13.2, 15.7, 16.2, 35.9, 132,  144,  153,  159,  165,
                                    166,  148,  147,  149,  157,  163,  167,  171,  173};
static const double epyc_without_a_third[POINTS] = {
    1.53, 1.53, 1.51, 1.51, 1.52, 1.52, 1.52, 1.51, 1.53, 1.53, 1.52, 1.59, 4.56,
    4.57, 4.56, 4.56, 4.52, 4.59, 5.12, 5.66, 9.06, 12.1, 13.5, 16.3, 85.3, 126,
    149,  150,  155,  155,  164,  164,  161,  164,  168,  172,  175,  190,  212};
static const double epyc_disturbed[POINTS] = {
    1.52, 1.53, 1.51, 1.52, 1.53, 1.53, 1.52, 1.53, 1.49, 1.5,  1.52, 1.6,  4.53,
    4.54, 4.61, 4.56, 4.85, 5.33, 6.81, 13.9, 18.6, 15.6, 16.9, 18.4, 37.3, 24.3,
    47.1, 97.6, 95.5, 136,  141,  154,  156,  160,  160,  163,  165,  169,  181};

/* Another with 32 KiB and 512 KiB, on a shared core. The fastest launch at 32 KiB took 2.41. */
static const double epyc_shared[POINTS] = {
    1.67, 1.69, 1.69, 1.75, 1.76, 1.77, 1.77, 1.78, 1.81, 2.19, 3.59, 4.39, 4.49,
    4.54, 4.59, 5.08, 6.63, 8.24, 11.9, 15.4, 17.1, 18.1, 18.4, 18.9, 19.1, 20.7,
    35.6, 118,  132,  139,  133,  148,  150,  153,  151,  157,  153,  152,  161};

/* A Xeon with 48 KiB and 2 MiB, whose share of the third cache comes and goes. */
static const double xeon[POINTS] = {2.24, 2.24, 2.33, 2.25, 2.38, 2.29, 2.27, 2.41, 2.38, 2.44,
                                    2.38, 2.49, 7.13, 7.25, 7.12, 7.39, 7.2,  7.22, 7.1,  6.95,
                                    7.1,  7.49, 12.8, 59,   135,  111,  142,  140,  138,  140,
                                    141,  136,  139,  140,  143,  141,  143,  140,  142};

static cg_error why;

static double size_at(size_t point)
{
    return ldexp(point % 2 ? 1536 : 1024, (int)(point / 2));
}

/* NAN if it does not tell. */
static double ask_with(const double *latencies, const double *fastest, size_t level, bool size)
{
    cg_point curve[POINTS];
    for (size_t i = 0; i < POINTS; i++)
        curve[i] = (cg_point){size_at(i), latencies[i], fastest[i], false};
    cg_estimate figure;
    why = (cg_error){};
    return cg_memory_level.derive(curve, POINTS, &(cg_question){level, size}, &figure, &why)
               ? figure.value
               : NAN;
}

static double ask(const double *latencies, size_t level, bool size)
{
    return ask_with(latencies, latencies, level, size);
}

static void assert_unclear(double answer)
{
    assert_true(isnan(answer));
    assert_has(why.text, "unclear");
}

TEST(recorded_curves)
{
    assert_true(ask(epyc, 1, true) == 48 * CG_KIB && ask(epyc, 2, true) == CG_MIB);
    assert_near(ask(epyc, 2, false), 3.9, 0.1);
    assert_near(ask(epyc, 0, false), 170, 15);
    assert_true(ask(epyc_without_a_third, 2, true) == CG_MIB);
    assert_unclear(ask(epyc_without_a_third, 3, true));
    assert_unclear(ask(epyc_disturbed, 2, true));
    assert_true(ask(xeon, 1, true) == 48 * CG_KIB && ask(xeon, 2, true) == 2 * CG_MIB);
}

TEST(one_fast_launch_shows_the_size_of_a_shared_first_cache)
{
    double fastest[POINTS];
    memcpy(fastest, epyc_shared, sizeof fastest);
    assert_true(size_at(10) == 32 * CG_KIB && ask(epyc_shared, 1, true) == 24 * CG_KIB);
    assert_has(why.text, "before the edge");
    assert_true(ask(epyc, 1, true) > 0 && !why.text[0]);
    fastest[10] = 2.41;
    assert_true(ask_with(epyc_shared, fastest, 1, true) == 32 * CG_KIB);

    /* A launch may cover only a lucky part of a larger set. */
    for (size_t i = 12; i < POINTS; i++)
        fastest[i] = fmin(fastest[i], epyc_shared[12]);
    for (size_t level = 2; level <= 3; level++)
        assert_true(ask_with(epyc_shared, fastest, level, true) == ask(epyc_shared, level, true));
}

/* A cache is left gradually, as under random replacement. Spikes only add time. */
static void make_curve(double *latencies, const size_t *edges, const double *levels, size_t caches)
{
    for (size_t i = 0; i < POINTS; i++) {
        latencies[i] = levels[0];
        for (size_t c = 0; c < caches; c++)
            latencies[i] +=
                (levels[c + 1] - levels[c]) * fmax(0, 1 - pow(size_at(edges[c]) / size_at(i), 2));
        latencies[i] *= (1 + 0.03 * uniform()) * (random_below(30) ? 1 : 3);
    }
}

TEST(made_up_hierarchies_are_found_or_called_unclear)
{
    size_t answered = 0, missed = 0, asked = 0;
    for (int trial = 0; trial < 3000; trial++) {
        size_t caches = 2 + random_below(2),
               edges[] = {8 + random_below(5), 19 + random_below(3), 28 + random_below(4)};
        double levels[] = {1 + uniform(), 6 + uniform(), 20 + 5 * uniform(), 80 + 80 * uniform()},
               latencies[POINTS];
        levels[caches] = levels[3];
        make_curve(latencies, edges, levels, caches);
        for (size_t c = 0; c < caches; c++, asked++) {
            double ratio = ask(latencies, c + 1, true) / size_at(edges[c]);
            missed += ratio < 0.66 || ratio > 1.5 ||
                      fabs(ask(latencies, c + 1, false) / levels[c] - 1) > 0.2;
            answered += ratio > 0;
        }
        missed += ask(latencies, caches + 1, true) > 0;
    }
    assert_true(answered > asked * 9 / 10);
    /* Spikes on the last two points before an edge look just like a smaller cache. */
    assert_true(missed < asked / 250);
}

TEST(curves_without_steps_are_unclear)
{
    double flat[POINTS], rising[POINTS], erratic[POINTS], cut[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        flat[i] = 50;
        rising[i] = pow(1.15, (double)i);
        erratic[i] = epyc[i] * (i % 2 ? 5 : 1);
        cut[i] = i < 17 ? epyc[i] : NAN;
    }
    assert_unclear(ask(flat, 1, true));
    assert_unclear(ask(rising, 1, true));
    assert_unclear(ask(erratic, 1, true));
    assert_unclear(ask(cut, 0, false));
    assert_unclear(ask(cut, 2, true));
    assert_true(ask(cut, 1, true) == 48 * CG_KIB);
}

RUN_TESTS(T(recorded_curves), T(one_fast_launch_shows_the_size_of_a_shared_first_cache),
          T(made_up_hierarchies_are_found_or_called_unclear), T(curves_without_steps_are_unclear))
