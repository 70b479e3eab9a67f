/* Writing results, and reading them as people bring them. */
#include "unit.h"

#include "results/reader.h"
#include "results/writer.h"

#define HEADER "format,device,metric,x,value,unit,better,status\n"
#define ROW "1,card,m.a,,12.5,GB/s,higher,ok\n"

static void random_text(char *out, size_t capacity)
{
    static const char *const pieces[] = {"a", "Z", " ",  ",",    ";",        "\"",   "'",   "=",
                                         "-", "@", "\t", "\r\n", "\xc3\xa9", "\xff", "\x1b"};
    out[0] = '\0';
    for (uint64_t count = random_below(8); count > 0; count--)
        cg_append(out, capacity, "%s", pieces[random_below(CG_COUNT(pieces))]);
}

TEST(what_is_written_is_read_back)
{
    for (int trial = 0; trial < 500; trial++) {
        char name[64], note[64], clean[64];
        random_text(name, sizeof name);
        random_text(note, sizeof note);
        double value = exp(10 * normal());
        cg_row row = {
            "card", "gpu",     name,      "", "",      "m.a",     "bytes",
            "us",   "lower",   "host",    "", note,    CG_FORMAT, (double)random_below(1ULL << 40),
            value,  value / 2, value * 2, 6,  CG_NOISY};
        cg_writer writer;
        assert_true(cg_writer_open(&writer));
        cg_writer_header(&writer);
        cg_writer_row(&writer, &row);
        assert_true(cg_writer_close(&writer, "written.csv", cg_os_replace_file));

        cg_rows rows = {};
        cg_error error;
        if (!cg_read_results("written.csv", &rows, &error))
            fail_msg("%s", error.text);
        cg_text_clean(clean, sizeof clean, name);
        assert_string_equal(rows.items->device_name, clean);
        cg_text_clean(clean, sizeof clean, note);
        assert_string_equal(rows.items->note, clean);
        assert_near(rows.items->x, row.x, 0);
        assert_near(rows.items->value / value, 1, 1e-5);
        cg_rows_free(&rows);
    }
}

TEST(saved_forms_give_the_same_row)
{
    static const char *const forms[] = {
        HEADER ROW,
        "\xef\xbb\xbf\"format\",device,metric,x,value,unit,better,status\r\n1,card,m.a,,12.5,GB/"
        "s,higher,ok",
        "format;device;metric;x;value;unit;better;status\n1;card;m.a;;12,5;GB/s;higher;ok\n",
        "format\tdevice\tmetric\tx\tvalue\tunit\tbetter\tstatus\r1\tcard\tm.a\t\t1.25E+01\tGB/"
        "s\thigher\tok\r",
        "Last week, by metric name,,\n\n" HEADER ",,,,,,,\n\n" ROW ",,,,,,,\n",
        "Mine,STATUS,Value,Better,Unit,X,Metric,Device,Format\n\"a\nb\",OK,\"12,5\",Higher,GB/"
        "s,,M.A,Card,1\n",
    };
    for (size_t i = 0; i < CG_COUNT(forms); i++) {
        cg_rows rows = {};
        cg_error error;
        put_file("form.csv", forms[i]);
        if (!cg_read_results("form.csv", &rows, &error))
            fail_msg("form %zu: %s", i, error.text);
        assert_int_equal(rows.count, 1);
        assert_string_equal(rows.items->device, "card");
        assert_string_equal(rows.items->metric, "m.a");
        assert_near(rows.items->value, 12.5, 0);
        cg_rows_free(&rows);
    }
}

TEST(broken_files_get_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "bad.csv:1: the file is empty"},
        {HEADER, "holds no results"},
        {"format,device,metric\n1,a,b\n", "bad.csv:1: the header has no column 'x'"},
        {"format,metric,score\n2,a,b\n", "bad.csv:2: it is in format '2'"},
        {HEADER ROW "\r\n1,card,m.b,,fast,GB/s,higher,ok\n", "bad.csv:4: value is 'fast'"},
        {HEADER ROW "1,card,m.b,,12,5,GB/s,higher,ok\n", "bad.csv:3: the row has 9 fields"},
        {HEADER ROW "1,card,m.b,,\"66,310\",GB/s,higher,ok\n", "bad.csv:3: value is '66,310'"},
        {HEADER "1,card,m.b,,\"66,310\",GB/s,higher,ok\n", "bad.csv:2: '66,310' may have"},
        {HEADER ROW "1,\"card,m.b\n", "bad.csv:3: a quote is never closed"},
        {HEADER ROW "1,card,m.b,,5,GB/s,hig", "bad.csv:3: the row has 7 fields"},
        {HEADER "1,card,m.b,,5,GB/s,higher,wrong\n", "cannot have a value"},
        {HEADER "1,caf\xe9,m.b,,5,GB/s,higher,ok\n", "not UTF-8"},
    };
    for (size_t i = 0; i < CG_COUNT(cases); i++) {
        cg_rows rows = {};
        cg_error error;
        put_file("bad.csv", cases[i][0]);
        assert_false(cg_read_results("bad.csv", &rows, &error));
        assert_has(error.text, cases[i][1]);
        cg_rows_free(&rows);
    }
}

TEST(mutated_files_are_read_soundly_or_refused)
{
    static const char *const seeds[] = {
        HEADER ROW "1,\"b,\"\"c\",m.b,4096,0.5,us,lower,noisy\r\n1,d,m.c,,,us,lower,failed\n",
        "format_version,backend,platform,device,driver,test,metric,unit,status,value\n"
        "2,OpenCL,P,D,1,integer_compute,int,tops,ok,1.5\n2,OpenCL,P,D,1,integer_compute,int2,gops,"
        "ok,7\n"};
    static const char alphabet[] = ",;\t\"\r\n.-e019 \xff\0";
    int accepted = 0;
    for (int trial = 0; trial < 4000; trial++) {
        char bytes[512];
        cg_format(bytes, sizeof bytes, "%s", seeds[trial % 2]);
        size_t length = strlen(bytes);
        for (uint64_t edits = 1 + random_below(3); edits > 0; edits--) {
            size_t at = random_below(length), grows = random_below(2);
            memmove(bytes + at + grows, bytes + at, length - at);
            length += grows;
            bytes[at] = alphabet[random_below(sizeof alphabet - 1)];
        }
        assert_true(cg_os_replace_file("fuzz.csv", bytes, length));
        cg_rows rows = {};
        cg_error error = {""};
        bool read = cg_read_results("fuzz.csv", &rows, &error);
        accepted += read;
        assert_true(read || strstr(error.text, "fuzz.csv"));
        for (size_t i = 0; read && i < rows.count; i++) {
            const cg_row *row = &rows.items[i];
            assert_true(isnan(row->value) || (row->value > 0 && isfinite(row->value)));
            assert_true(cg_text_is_utf8(row->device) && row->metric[0]);
        }
        cg_rows_free(&rows);
    }
    assert_in_range(accepted, 100, 3000);
}

RUN_TESTS(T(what_is_written_is_read_back), T(saved_forms_give_the_same_row),
          T(broken_files_get_line_and_cause), T(mutated_files_are_read_soundly_or_refused))
