#include "formats/xyz/xyz_layout.h"

#include "formats/common/stream.h"
#include "formats/common/triple_statistics.h"
#include "formats/xyz/xyz_header.h"
#include "formats/xyz/xyz_row.h"
#include "formats/xyz/xyz_sample.h"
#include "scene/scene_builder.h"

#include <math.h>

typedef struct LayoutInference {
    LoadContext *context;
    const XyzSample *sample;
    XyzLayout *layout;
    bool is_pts;
    int first_column; // of the first three consecutive numbers; labels precede it
    guint first_line; // of the sample, that holds a point
    // The complete rows' values, for the triple that starts at each column.
    TripleStatistics triples[XYZ_MAX_FIELD_COUNT];
} LayoutInference;

static void parse_line(const LayoutInference *inference, guint line, char separator, XyzRow *row) {
    xyz_row_parse(row, xyz_sample_get_line(inference->sample, line)->text, separator, XYZ_MAX_FIELD_COUNT);
}

// Returns XYZ_NO_COLUMN if the row has none.
static int find_three_numbers(const XyzRow *row) {
    for (int first = 0; first + 3 <= row->field_count; first++)
        if (row->is_number[first] && row->is_number[first + 1] && row->is_number[first + 2])
            return first;
    return XYZ_NO_COLUMN;
}

// ---- The shape of the table ----

// Each line votes for the separators, and the column, that give it three consecutive numbers. Earlier
// separators win ties: a comma may be a decimal separator, and a tab may delimit empty fields.
static bool choose_separator(LayoutInference *inference) {
    static constexpr char SEPARATORS[] = {';', '|', XYZ_WHITESPACE, '\t', ','};
    guint max_vote_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SEPARATORS); i++) {
        guint vote_counts[XYZ_MAX_FIELD_COUNT] = {};
        for (guint line = 0; line < inference->sample->lines->len; line++) {
            XyzRow row;
            parse_line(inference, line, SEPARATORS[i], &row);
            int column = find_three_numbers(&row);
            // Coordinates with thousands separators are not labels, and the reader will report them.
            while (column > 0 && xyz_row_resembles_number(&row, column - 1))
                column--;
            if (column != XYZ_NO_COLUMN)
                vote_counts[column]++;
        }
        for (int column = 0; column < XYZ_MAX_FIELD_COUNT; column++) {
            if (vote_counts[column] > max_vote_count) {
                max_vote_count = vote_counts[column];
                inference->layout->separator = SEPARATORS[i];
                inference->first_column = column;
            }
        }
    }
    return max_vote_count > 0;
}

static bool is_point_row(const LayoutInference *inference, const XyzRow *row) {
    int first = inference->first_column;
    return xyz_row_has_number(row, first) && xyz_row_has_number(row, first + 1) &&
           xyz_row_has_number(row, first + 2);
}

// The greatest width that is not rare, since the scans in one file may have different attributes.
static void choose_column_count(LayoutInference *inference) {
    guint row_counts[XYZ_MAX_FIELD_COUNT + 1] = {}, max_row_count = 0;
    for (guint line = 0; line < inference->sample->lines->len; line++) {
        XyzRow row;
        parse_line(inference, line, inference->layout->separator, &row);
        row_counts[row.field_count] += is_point_row(inference, &row);
        max_row_count = MAX(max_row_count, row_counts[row.field_count]);
    }
    inference->layout->column_count = inference->first_column + 3;
    for (int count = 0; count <= XYZ_MAX_FIELD_COUNT; count++)
        if (row_counts[count] > max_row_count / 8)
            inference->layout->column_count = count;
}

// Titles, counts and the header precede the first point. A line that has some of the coordinates is a
// malformed point, which the reader reports.
static void read_preamble(LayoutInference *inference) {
    XyzLayout *layout = inference->layout;
    for (guint line = 0; line < inference->sample->head_count; line++) {
        const SampleLine *sample_line = xyz_sample_get_line(inference->sample, line);
        XyzRow row;
        parse_line(inference, line, layout->separator, &row);
        inference->first_line = line;
        layout->data_offset = sample_line->offset;
        int number_count = 0;
        for (int axis = 0; axis < 3; axis++)
            number_count += xyz_row_resembles_number(&row, inference->first_column + axis);
        if (number_count == 3 || (number_count == 2 && row.field_count == layout->column_count))
            return;
        if (xyz_row_is_count(&row))
            layout->declared_count = (uint64_t)row.values[0];
        else
            xyz_header_parse(layout, sample_line->text);
    }
}

// ---- Files that are not point clouds ----

static bool is_element_symbol(Token token) {
    return token.length > 0 && token.length <= 2 && g_ascii_isalpha(token.start[0]) &&
           g_ascii_isalpha(token.start[token.length - 1]);
}

// A molecule is an atom count, a comment line, and a row for each atom that starts with its element: a
// symbol, or an atomic number.
static bool is_molecule(const LayoutInference *inference) {
    constexpr double MAX_ATOMIC_NUMBER = 118;
    const XyzLayout *layout = inference->layout;
    XyzRow row;
    parse_line(inference, 0, XYZ_WHITESPACE, &row);
    if (inference->is_pts || layout->has_header || !xyz_row_is_count(&row))
        return false;
    Stream stream = stream_open(inference->context, &inference->context->source);
    bool has_comment_line =
        layout->data_offset < 4096 && stream_compute_line_number(&stream, layout->data_offset) == 3;
    for (guint line = inference->first_line; line < inference->sample->head_count; line++) {
        parse_line(inference, line, layout->separator, &row);
        if (!is_point_row(inference, &row))
            continue;
        bool is_atomic_number = has_comment_line && row.field_count == 4 && row.values[0] >= 1 &&
                                row.values[0] <= MAX_ATOMIC_NUMBER && xyz_row_has_unsigned_integer(&row, 0) &&
                                !xyz_row_has_unsigned_integer(&row, 3);
        if (!is_atomic_number && !(inference->first_column == 1 && is_element_symbol(row.fields[0])))
            return false;
    }
    return true;
}

// Surveyors list a point number first, then either easting or northing. A scanner's fourth column is an
// intensity instead, which is an integer or is in [0, 1].
static bool may_start_with_point_number(const LayoutInference *inference) {
    const XyzLayout *layout = inference->layout;
    if (inference->is_pts || inference->first_column > 0 || layout->column_count < 4)
        return false;
    guint row_count = 0;
    bool has_fraction = false, has_large_value = false;
    double previous_number = -1;
    for (guint line = inference->first_line; line < inference->sample->head_count; line++) {
        XyzRow row;
        parse_line(inference, line, layout->separator, &row);
        if (!is_point_row(inference, &row))
            continue;
        if (!xyz_row_has_number(&row, 3) || row.values[0] <= previous_number ||
            !xyz_row_has_unsigned_integer(&row, 0))
            return false;
        previous_number = row.values[0];
        has_fraction |= row.values[3] != floor(row.values[3]);
        has_large_value |= row.values[3] < 0 || row.values[3] > 1;
        row_count++;
    }
    return row_count >= 3 && has_fraction && has_large_value;
}

// ---- Attributes ----

static void accumulate_triples(LayoutInference *inference) {
    const XyzLayout *layout = inference->layout;
    for (guint line = inference->first_line; line < inference->sample->lines->len; line++) {
        XyzRow row;
        parse_line(inference, line, layout->separator, &row);
        if (!is_point_row(inference, &row) || row.field_count != layout->column_count)
            continue;
        for (int first = inference->first_column + 3; first + 3 <= row.field_count; first++)
            triple_statistics_add(&inference->triples[first], &row.values[first]);
    }
}

static bool is_column_free(const XyzLayout *layout, int column) {
    for (uint32_t semantic = 0; semantic < XYZ_SEMANTIC_COUNT; semantic++)
        if (layout->columns[semantic] == column)
            return false;
    return column < layout->column_count;
}

static bool is_triple_free(const XyzLayout *layout, int first) {
    return is_column_free(layout, first) && is_column_free(layout, first + 1) &&
           is_column_free(layout, first + 2);
}

static void assign_triple(XyzLayout *layout, XyzSemantic semantic, int first) {
    for (int i = 0; i < 3; i++)
        layout->columns[semantic + i] = first + i;
}

// Normals usually come last, so the search runs backwards. It starts with whole triples from the end, since a
// misaligned triple of a level surface has unit length too.
static void choose_normal_columns(LayoutInference *inference) {
    XyzLayout *layout = inference->layout;
    int begin = inference->first_column + 3;
    int candidates[] = {layout->column_count - 3, begin, begin + 1, begin + 3, begin + 4};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        int first = candidates[i];
        if (first < begin || !is_triple_free(layout, first))
            continue;
        const TripleStatistics *triple = &inference->triples[first];
        bool is_only_triple = layout->column_count < begin + 6;
        bool may_be_colors = triple_statistics_fit_colors(triple) && is_only_triple;
        if (!triple_statistics_prefer_normals(triple) || (may_be_colors && inference->is_pts))
            continue;
        assign_triple(layout, XYZ_NORMAL, first);
        return;
    }
}

// Whether it is 255 throughout, or 1 throughout.
static bool is_alpha_column(const LayoutInference *inference, int column) {
    double first_value = NAN;
    for (guint line = inference->first_line; line < inference->sample->lines->len; line++) {
        XyzRow row;
        parse_line(inference, line, inference->layout->separator, &row);
        if (!xyz_row_has_number(&row, column))
            continue;
        first_value = isnan(first_value) ? row.values[column] : first_value;
        if (row.values[column] != first_value)
            return false;
    }
    return first_value == 255 || first_value == 1;
}

// Whether each row has an integer in `column`, and a number with decimal places three columns later.
static bool is_decimal_after_integer_triple(const LayoutInference *inference, int column) {
    for (guint line = inference->first_line; line < inference->sample->lines->len; line++) {
        XyzRow row;
        parse_line(inference, line, inference->layout->separator, &row);
        if (xyz_row_has_number(&row, column + 3) &&
            (!xyz_row_has_unsigned_integer(&row, column) || xyz_row_has_unsigned_integer(&row, column + 3)))
            return false;
    }
    return true;
}

// With one more column than a colour needs, PTS has the intensity first. Other files may have an alpha last,
// or CloudCompare's scalar field, which has decimal places even if its values are integers.
static void choose_color_columns(LayoutInference *inference) {
    XyzLayout *layout = inference->layout;
    for (int first = inference->first_column + 3; first < layout->column_count; first++) {
        if (!is_triple_free(layout, first) || !triple_statistics_fit_colors(&inference->triples[first]))
            continue;
        bool is_ambiguous = is_column_free(layout, first + 3) && first == inference->first_column + 3 &&
                            triple_statistics_fit_colors(&inference->triples[first + 1]) &&
                            !is_decimal_after_integer_triple(inference, first);
        int chosen = first + (is_ambiguous && (inference->is_pts || !is_alpha_column(inference, first + 3)));
        assign_triple(layout, XYZ_COLOR, chosen);
        if (chosen != first && !inference->is_pts)
            scene_asset_add_warning(inference->context->asset,
                                    "the colour could start at column %d or %d, and is read from %d; add a "
                                    "header row such as 'x y z r g b intensity' to specify it",
                                    first + 1, chosen + 1, chosen + 1);
        return;
    }
}

static void infer_attributes(LayoutInference *inference) {
    XyzLayout *layout = inference->layout;
    assign_triple(layout, XYZ_POSITION, inference->first_column);
    choose_normal_columns(inference);
    choose_color_columns(inference);
    for (int column = layout->column_count - 1; column >= inference->first_column + 3; column--)
        if (is_column_free(layout, column))
            layout->columns[XYZ_INTENSITY] = column;
    int first = MAX(layout->columns[XYZ_COLOR], layout->columns[XYZ_NORMAL]);
    bool is_normal = first == layout->columns[XYZ_NORMAL];
    if (!inference->is_pts && MIN(layout->columns[XYZ_COLOR], layout->columns[XYZ_NORMAL]) == XYZ_NO_COLUMN &&
        first != XYZ_NO_COLUMN && triple_statistics_fit_colors(&inference->triples[first]) &&
        triple_statistics_fit_normals(&inference->triples[first]))
        scene_asset_add_warning(
            inference->context->asset,
            "columns %d to %d could be colours or normals, and are read as %s; add a header "
            "row such as 'x y z r g b' or 'x y z nx ny nz' to specify it",
            first + 1, first + 3, is_normal ? "normals" : "colours");
}

// Colours replace the intensity, unless they are all black, as a scanner without a camera writes them. A
// header may list the channels in any order.
static void choose_color_source(const LayoutInference *inference) {
    XyzLayout *layout = inference->layout;
    int *columns = &layout->columns[XYZ_COLOR];
    TripleStatistics colors = {};
    for (guint line = inference->first_line;
         columns[0] != XYZ_NO_COLUMN && line < inference->sample->lines->len; line++) {
        XyzRow row;
        parse_line(inference, line, layout->separator, &row);
        if (MAX(columns[0], MAX(columns[1], columns[2])) < row.field_count)
            triple_statistics_add(
                &colors, (double[]){row.values[columns[0]], row.values[columns[1]], row.values[columns[2]]});
    }
    layout->max_color_value = triple_statistics_get_max_color_value(&colors);
    if (triple_statistics_has_nonzero(&colors))
        layout->columns[XYZ_INTENSITY] = XYZ_NO_COLUMN;
    else if (columns[0] != XYZ_NO_COLUMN)
        columns[0] = columns[1] = columns[2] = XYZ_NO_COLUMN;
}

static bool fail_without_points(const LayoutInference *inference) {
    const XyzSample *sample = inference->sample;
    Error *error = inference->context->error;
    if (sample->head_count == 0)
        return FAIL(error, "the file has only whitespace");
    const SampleLine *line = xyz_sample_get_line(sample, sample->head_count / 2);
    Stream stream = stream_open(inference->context, &inference->context->source);
    Token text = {line->text, strcspn(line->text, "\r\n")};
    return STREAM_FAIL_AT(&stream, line->offset,
                          "expected X, Y and Z as numbers without thousands separators, not '%.*s'; separate "
                          "them with spaces, tabs, commas or semicolons",
                          TOKEN_FORMAT_ARGUMENTS(text));
}

bool xyz_layout_infer(XyzLayout *layout, LoadContext *context, bool is_pts) {
    g_auto(XyzSample) sample = {};
    LayoutInference inference = {.context = context, .sample = &sample, .layout = layout, .is_pts = is_pts};
    *layout = (XyzLayout){};
    for (uint32_t semantic = 0; semantic < XYZ_SEMANTIC_COUNT; semantic++)
        layout->columns[semantic] = XYZ_NO_COLUMN;
    if (!xyz_sample_read(&sample, context))
        return false;
    if (!choose_separator(&inference))
        return fail_without_points(&inference);
    choose_column_count(&inference);
    read_preamble(&inference);
    if (is_molecule(&inference))
        return FAIL(context->error,
                    "the file is a molecule in chemistry's XYZ format, not a point cloud; open "
                    "it in a molecular viewer, or export a mesh from one");
    if (!layout->has_header && may_start_with_point_number(&inference))
        return FAIL(context->error,
                    "column 1 increases on every line, so it could be a point number or X; add "
                    "a header row such as 'id x y z', 'id northing easting z' or 'x y z intensity'");
    if (!layout->has_header) {
        accumulate_triples(&inference);
        infer_attributes(&inference);
    }
    choose_color_source(&inference);
    return true;
}
