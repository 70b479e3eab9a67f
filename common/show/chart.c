#include "show/chart.h"

#include "show/crossing.h"
#include "show/summary.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static constexpr int MOST_AT_ONCE = 16;

typedef struct {
    const cg_grid *grid;
    const cg_row *first;
    bool is_sweep;
    size_t count, lines[CG_CHART_MOST_LINES];
    double lowest, highest;
} chart;

static int program_length(const cg_row *row)
{
    return (int)strcspn(row->metric, ".");
}

static bool share_chart(const cg_row *a, const cg_row *b)
{
    if (!isnan(a->x) || !isnan(b->x))
        return a->metric == b->metric && !isnan(a->x) && !isnan(b->x);
    return a->unit == b->unit && a->better == b->better && cg_row_shares_program(a, b);
}

static int by_position(const void *left, const void *right, void *grid)
{
    const cg_row **lines = ((const cg_grid *)grid)->lines;
    double a = lines[*(const size_t *)left]->x, b = lines[*(const size_t *)right]->x;
    return (a > b) - (a < b);
}

/* Takes the lines that go with this one. False if none of them has a figure. */
static bool gather(chart *self, const cg_grid *grid, size_t first, bool *taken)
{
    *self = (chart){grid, grid->lines[first], !isnan(grid->lines[first]->x), .lowest = INFINITY};
    for (size_t line = first; line < grid->line_count; line++) {
        if (!share_chart(self->first, grid->lines[line]))
            continue;
        taken[line] = true;
        self->lines[self->count++] = line;
        for (size_t column = 0; column < grid->column_count; column++) {
            const cg_row *row = cg_grid_figure(grid, line, column);
            self->lowest = fmin(self->lowest, row ? row->value : NAN);
            self->highest = fmax(self->highest, row ? fmax(row->value, row->high) : NAN);
        }
    }
    if (self->is_sweep)
        qsort_r(self->lines, self->count, sizeof *self->lines, by_position, (void *)grid);
    return self->highest > 0;
}

/* Inside single quotes gnuplot expands nothing, and clean text has no line break to end them. */
static void write_text(FILE *out, const char *variable, size_t index, const char *text)
{
    char clean[72];
    cg_text_clean(clean, sizeof clean, text);
    fprintf(out, index ? "%s[%zu] = '" : "%s = '", variable, index);
    for (const char *at = clean; *at; at++)
        fputs(*at == '\'' ? "''" : (char[]){*at, '\0'}, out);
    fputs("'\n", out);
}

static void write_points(FILE *out, const chart *self, size_t column)
{
    for (size_t i = 0; i < self->count; i++) {
        const cg_cell *cell = cg_grid_cell(self->grid, self->lines[i], column);
        const cg_row *row = cell ? cell->row : nullptr;
        if (row)
            fprintf(out, "%zu %.10g %g %g %g \"%s\"\n", column + 1,
                    self->is_sweep ? row->x : (double)i + 1, row->value, fmin(row->low, row->value),
                    fmax(row->high, row->value), cg_label_result(row).text);
    }
}

/* For each CPU, the size from which the first GPU is ahead of it; 0 for none. */
static void write_crossings(FILE *out, const chart *self)
{
    const cg_grid *grid = self->grid;
    size_t gpu = 0;
    while (gpu + 1 < grid->column_count && strcmp(grid->columns[gpu]->device_type, "gpu") != 0)
        gpu++;
    fprintf(out, "array break_even[%zu]\n", grid->column_count);
    for (size_t cpu = 0; cpu < grid->column_count; cpu++)
        fprintf(out, "break_even[%zu] = %e\n", cpu + 1,
                fmax(0, cg_crossing_of(grid, self->lines[0], gpu, cpu).from));
}

static void write_roofs(FILE *out, const chart *self, const cg_drawing *drawing)
{
    size_t count = self->grid->column_count;
    fprintf(out, "array peak[%zu]\narray slope[%zu]\n", count, count);
    for (size_t i = 0; i < count; i++) {
        cg_roof roof =
            drawing->roof_of ? drawing->roof_of(self->grid, self->lines[0], i) : (cg_roof){};
        fprintf(out, "peak[%zu] = %e\nslope[%zu] = %e\n", i + 1,
                roof.slope > 0 ? fmax(0, roof.peak) : 0, i + 1, fmax(0, roof.slope));
    }
}

static bool write_data(const chart *self, const cg_drawing *drawing, const char *path)
{
    const cg_grid *grid = self->grid;
    const cg_row *first = self->first;
    FILE *out = fopen(path, "w");
    if (!out)
        return false;
    int length = self->is_sweep ? (int)strlen(first->metric) : program_length(first);
    write_text(out, "heading", 0, cg_path_of("%.*s", length, first->metric).text);
    write_text(out, "unit", 0, first->unit);
    write_text(out, "better", 0, first->better);
    write_text(out, "x_unit", 0, first->x_unit);
    fprintf(out, "lowest = %e\nhighest = %e\narray device[%zu]\n", self->lowest, self->highest,
            grid->column_count);
    for (size_t i = 0; i < grid->column_count; i++)
        write_text(out, "device", i + 1, grid->columns[i]->device);
    if (self->is_sweep)
        fprintf(out, "first_x = %e\nlast_x = %e\n", grid->lines[self->lines[0]]->x,
                grid->lines[self->lines[self->count - 1]]->x);
    else
        fprintf(out, "array metric[%zu]\n", self->count);
    for (size_t i = 0; i < self->count && !self->is_sweep; i++) {
        const char *metric = grid->lines[self->lines[i]]->metric;
        write_text(out, "metric", i + 1, metric[length] ? metric + length + 1 : metric);
    }
    if (self->is_sweep) {
        write_crossings(out, self);
        write_roofs(out, self, drawing);
    }
    fputs("$points << END\n", out);
    for (size_t column = 0; column < grid->column_count; column++)
        write_points(out, self, column);
    fputs("END\n", out);
    bool whole = !ferror(out);
    return fclose(out) == 0 && whole;
}

/* gnuplot takes a file name that starts with < or | for a command. */
static cg_path as_file(const char *path)
{
    return cg_path_of("%s%s", path[0] == '/' ? "" : "./", path);
}

/* Charts are drawn side by side, and handed over in their order. The first failure sticks. */
typedef struct {
    const cg_drawing *drawing;
    cg_drawn result;
    cg_error *error;
    size_t started, finished;
    struct {
        cg_process gnuplot;
        const cg_row *first;
        cg_path path;
    } jobs[MOST_AT_ONCE];
} easel;

static void start_chart(easel *self, const chart *of, cg_path path)
{
    const cg_drawing *drawing = self->drawing;
    cg_path scripts = as_file(drawing->scripts), main = cg_path_of("%s/draw.gp", scripts.text);
    cg_path data = cg_path_of("%s.gp", path.text);
    const char *kind = of->is_sweep ? "sweep" : "bars";
    const char *argv[] = {"gnuplot",        "-d",   "-c", main.text, scripts.text, kind, path.text,
                          drawing->formats, nullptr};
    auto job = &self->jobs[self->started % MOST_AT_ONCE];
    job->first = of->first;
    job->path = path;
    if (!write_data(of, drawing, data.text)) {
        self->result = CG_NOT_DRAWN;
        cg_error_set(self->error, "cannot write %s: %s", data.text, strerror(errno));
    } else if (cg_os_spawn(&job->gnuplot, argv, (const char *const[]){"LC_ALL=C.UTF-8", nullptr})) {
        self->started++;
    } else if (errno == ENOENT) {
        self->result = CG_NO_GNUPLOT;
        cg_error_set(self->error,
                     "plots need gnuplot; 'make setup' or your package manager installs it");
    } else {
        self->result = CG_NOT_DRAWN;
        cg_error_set(self->error, "cannot start gnuplot: %s", strerror(errno));
    }
}

static void finish_chart(easel *self)
{
    auto job = &self->jobs[self->finished++ % MOST_AT_ONCE];
    cg_label ending;
    char log[512];
    bool drawn = cg_os_stop(&job->gnuplot, 60, &ending);
    cg_os_take_log(&job->gnuplot, log, sizeof log);
    cg_os_forget(&job->gnuplot);
    if (drawn && self->drawing->drawn)
        self->drawing->drawn(job->first, job->path.text, self->drawing->context);
    if (!drawn && self->result == CG_DRAWN) {
        self->result = CG_NOT_DRAWN;
        cg_error_set(self->error, "gnuplot failed on %s.gp (%s): %s", job->path.text, ending.text,
                     log);
    }
}

static cg_path path_of(const chart *self, const char *folder, cg_intern *names)
{
    const cg_row *first = self->first;
    cg_path words = self->is_sweep ? cg_path_of("%s by %s", first->metric, first->x_unit)
                                   : cg_path_of("%.*s %.*s", program_length(first), first->metric,
                                                (int)strcspn(first->unit, "/"), first->unit);
    char slug[128];
    cg_text_slug(slug, sizeof slug - 24, words.text);
    size_t before = names->count;
    if (cg_intern_add(names, slug, strlen(slug), nullptr) != before || !slug[0])
        cg_append(slug, sizeof slug, "_%zu", self->lines[0]);
    return cg_path_of("%s/%s", as_file(folder).text, slug);
}

cg_drawn cg_chart_draw(const cg_grid *grid, const cg_drawing *drawing, cg_error *error)
{
    if (grid->column_count > CG_CHART_MOST_DEVICES || grid->line_count > CG_CHART_MOST_LINES) {
        cg_error_set(error,
                     "plots take at most %d devices with %d figures each; choose with --device",
                     CG_CHART_MOST_DEVICES, CG_CHART_MOST_LINES);
        return CG_NOT_DRAWN;
    }
    bool taken[CG_CHART_MOST_LINES] = {};
    cg_intern names = {};
    easel work = {.drawing = drawing, .result = CG_DRAWN, .error = error};
    size_t at_once = cg_min(MOST_AT_ONCE, cg_os_processors(nullptr) + 1);
    chart self;
    /* Twice over the lines: first for the bars, then for the sweeps. */
    for (size_t turn = 0; turn < 2 * grid->line_count && work.result == CG_DRAWN; turn++) {
        size_t line = turn < grid->line_count ? turn : turn - grid->line_count;
        if ((turn == line && !isnan(grid->lines[line]->x)) ||
            (drawing->only && !cg_row_shares_program(drawing->only, grid->lines[line])))
            continue;
        if (taken[line] || !gather(&self, grid, line, taken))
            continue;
        start_chart(&work, &self, path_of(&self, drawing->folder, &names));
        if (work.started - work.finished == at_once)
            finish_chart(&work);
    }
    while (work.finished < work.started)
        finish_chart(&work);
    cg_intern_free(&names);
    return work.result;
}
