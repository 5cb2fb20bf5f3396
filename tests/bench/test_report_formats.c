// The report writers and the result file reader: named GPU passes, and the files of release 1.0.0.
#include "bench/report.h"
#include "bench/result_diff.h"
#include "bench/result_file.h"
#include "check.h"

#include <glib.h>

// Free it with free().
static char *write_to_string(ReportWriter *write, const Report *report) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    bool is_written = write(stream, report);
    require(fclose(stream) == 0 && is_written);
    return text;
}

static json_t *write_to_json(ReportWriter *write, const Report *report) {
    char *text = write_to_string(write, report);
    json_t *root = json_loads(text, 0, nullptr);
    free(text);
    require(root);
    return root;
}

static double get_number(const json_t *object, const char *key) {
    require(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

// ---- GPU passes ----

// Two frames of 10 ms. Both have "shadow" (1 ms) before "scene" (4 ms), and the second also "blend" (2 ms).
static BenchResult make_multi_pass_result() {
    BenchResult result = {.label = g_strdup("A"), .metadata = json_object()};
    Error error;
    require(bench_result_allocate(&result, 1, 2, &error));
    for (uint32_t frame = 0; frame < 2; frame++) {
        FrameStats stats = {.has_gpu_times = true,
                            .gpu_seconds = 0.005 + 0.002 * frame,
                            .gpu_scope_count = 2 + frame,
                            .gpu_scopes = {{"shadow", 0.001}, {"scene", 0.004}, {"blend", 0.002}}};
        result.samples[frame] = (FrameSample){.completion_ms = 10.0 * (frame + 1), .frame_ms = 10};
        require(bench_result_set_frame_stats(&result, frame, &stats, &error));
    }
    require(bench_result_summarize(&result, &error));
    return result;
}

TEST(json_has_gpu_total_and_each_pass) {
    BenchResult result = make_multi_pass_result();
    json_t *root = write_to_json(report_write_json, &(Report){.results = &result, .result_count = 1});
    const json_t *passes = json_object_get(root, "passes_ms");
    assert_near(get_number(json_object_get(root, "gpu_ms"), "mean"), 6, 1e-9);
    assert_int_equal(json_object_size(passes), 3);
    assert_near(get_number(json_object_get(passes, "shadow"), "mean"), 1, 1e-9);
    assert_near(get_number(json_object_get(passes, "scene"), "mean"), 4, 1e-9);
    assert_near(get_number(json_object_get(passes, "blend"), "min"), 0, 0);
    assert_near(get_number(json_object_get(passes, "blend"), "max"), 2, 1e-9);
    json_decref(root);
    bench_result_deinit(&result);
}

TEST(trace_has_consecutive_slices_for_passes) {
    BenchResult result = make_multi_pass_result();
    json_t *root = write_to_json(report_write_trace, &(Report){.results = &result, .result_count = 1});
    g_autoptr(GString) slices = g_string_new(nullptr);
    const json_t *events = json_object_get(root, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *name = json_string_value(json_object_get(event, "name"));
        if (bench_result_find_pass(&result, name))
            g_string_append_printf(slices, "%s %g+%g;", name, get_number(event, "ts") / 1000,
                                   get_number(event, "dur") / 1000);
    }
    assert_string_equal(slices->str, "shadow 5+1;scene 6+4;shadow 13+1;scene 14+4;blend 18+2;");
    json_decref(root);
    bench_result_deinit(&result);
}

TEST(html_lists_passes_of_every_result) {
    BenchResult results[] = {make_multi_pass_result(), make_multi_pass_result()};
    g_free(results[1].passes[0].name);
    results[1].passes[0].name = g_strdup("<sky>");
    char *page = write_to_string(report_write_html, &(Report){.results = results, .result_count = 2});
    assert_contains(page, "<td>GPU, all passes</td><td>6.00</td><td>6.00</td>");
    assert_contains(page, "<td>GPU, scene pass</td><td>4.00</td><td>4.00</td>");
    assert_contains(page, "<td>GPU, shadow pass</td><td>1.00</td><td colspan=\"1\">-</td>");
    assert_contains(page, "<td>GPU, &lt;sky&gt; pass</td><td colspan=\"1\">-</td><td>1.00</td>");
    free(page);
    bench_result_deinit(&results[0]);
    bench_result_deinit(&results[1]);
}

// ---- Released files ----

// The files have 9 significant digits, and a confidence interval amplifies their rounding error.
static constexpr double RELATIVE_TOLERANCE = 1e-6;

static void assert_json_near(json_t *actual, json_t *expected, const char *name) {
    if (!actual || json_typeof(actual) != json_typeof(expected))
        fail_msg("%s is missing or has another type", name);
    assert_int_equal(json_object_size(actual), json_object_size(expected));
    assert_int_equal(json_array_size(actual), json_array_size(expected));
    const char *key;
    json_t *member;
    json_object_foreach(expected, key, member) {
        assert_json_near(json_object_get(actual, key), member, key);
    }
    for (size_t i = 0; i < json_array_size(expected); i++)
        assert_json_near(json_array_get(actual, i), json_array_get(expected, i), name);
    if (json_is_real(expected))
        assert_near(json_real_value(actual), json_real_value(expected),
                    json_real_value(expected) * RELATIVE_TOLERANCE);
    else if (!json_is_object(expected) && !json_is_array(expected) && !json_equal(actual, expected))
        fail_msg("%s has another value", name);
}

static void assert_round_trip(const char *path) {
    g_autofree char *text = nullptr;
    require(g_file_get_contents(path, &text, nullptr, nullptr));
    ResultFile file;
    Error error;
    require(result_file_parse(&file, text, &error));
    Report report = {.results = file.results, .result_count = file.result_count};
    Comparison comparison;
    if (file.is_paired) {
        comparison = compare_results(&file.results[0], &file.results[1], true, file.threshold);
        report.comparison = &comparison;
    }
    json_t *actual = write_to_json(report_write_json, &report), *expected = json_loads(text, 0, nullptr);
    assert_json_near(actual, expected, path);
    json_decref(actual);
    json_decref(expected);
    result_file_deinit(&file);
}

// Reading and rewriting a file reproduces every key, so the reader drops nothing and the format is unchanged.
TEST(released_files_round_trip) {
    static const char directory_path[] = TESTS_DIR "/released/bench";
    g_autoptr(GDir) directory = g_dir_open(directory_path, 0, nullptr);
    require(directory);
    size_t file_count = 0;
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (!g_str_has_suffix(name, ".json"))
            continue;
        g_autofree char *path = g_build_filename(directory_path, name, nullptr);
        assert_round_trip(path);
        file_count++;
    }
    assert_int_equal(file_count, 10);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_gpu_total_and_each_pass),
        cmocka_unit_test(trace_has_consecutive_slices_for_passes),
        cmocka_unit_test(html_lists_passes_of_every_result),
        cmocka_unit_test(released_files_round_trip),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
