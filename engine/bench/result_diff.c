#include "bench/result_diff.h"

typedef struct MetadataField {
    const char *name, *group, *key;
} MetadataField;

static bool is_field_equal(const BenchResult *a, const BenchResult *b, const char *group, const char *key) {
    return strcmp(bench_result_get_metadata(a, group, key), bench_result_get_metadata(b, group, key)) == 0;
}

static void append_if_different(GArray *differences, const BenchResult *a, const BenchResult *b,
                                MetadataField field) {
    if (is_field_equal(a, b, field.group, field.key))
        return;
    const char *a_value = bench_result_get_metadata(a, field.group, field.key);
    const char *b_value = bench_result_get_metadata(b, field.group, field.key);
    MetadataDifference difference = {field.name, *a_value ? a_value : "(none)",
                                     *b_value ? b_value : "(none)"};
    g_array_append_val(differences, difference);
}

GArray *list_metadata_differences(const BenchResult *a, const BenchResult *b) {
    static const MetadataField fields[] = {
        {"model", "model", "name"},    {"model hash", "model", "hash"}, {"path", "path", "name"},
        {"path hash", "path", "hash"}, {"views hash", "path", "views"}, {"device", nullptr, "device"},
        {"driver", nullptr, "driver"}, {"version", nullptr, "version"},
    };
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(MetadataDifference));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        append_if_different(differences, a, b, fields[i]);
    // Release 1.0.0 did not store the bounds, so their absence is not a difference.
    if (*bench_result_get_metadata(a, "model", "bounds") && *bench_result_get_metadata(b, "model", "bounds"))
        append_if_different(differences, a, b, (MetadataField){"model bounds", "model", "bounds"});

    json_t *a_settings = json_object_get(a->metadata, "settings"), *value;
    const char *key;
    json_object_foreach(a_settings, key, value) {
        append_if_different(differences, a, b, (MetadataField){key, "settings", key});
    }
    json_object_foreach(json_object_get(b->metadata, "settings"), key, value) {
        if (!json_object_get(a_settings, key))
            append_if_different(differences, a, b, (MetadataField){key, "settings", key});
    }
    return differences;
}

bool have_same_views(const BenchResult *a, const BenchResult *b) {
    return is_field_equal(a, b, "path", "views");
}

const char *find_workload_mismatch(const BenchResult *a, const BenchResult *b) {
    if (!is_field_equal(a, b, "model", "hash"))
        return "model";
    // Different flags that produce the same views are the same path.
    return is_field_equal(a, b, "path", "hash") || have_same_views(a, b) ? nullptr : "path";
}

bool is_second_model_out_of_view(const BenchResult *a, const BenchResult *b) {
    return !is_field_equal(a, b, "model", "hash") && a->summary.mean_draw_count > 0 &&
           b->summary.mean_draw_count == 0;
}

Comparison compare_results(const BenchResult *a, const BenchResult *b, bool is_paired, double threshold) {
    return compare_runs(&(ComparisonDesc){.a_run_ms = a->run_mean_ms,
                                          .b_run_ms = b->run_mean_ms,
                                          .a_run_count = a->run_count,
                                          .b_run_count = b->run_count,
                                          .is_paired = is_paired,
                                          .threshold = threshold});
}
