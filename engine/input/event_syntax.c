#include "input/event_syntax.h"

#include "base/text.h"
#include "input/keys.h"
#include "input/name_lookup.h"
#include "input/number_text.h"

#include <tripod/helpers.h>

typedef enum ArgumentType : uint8_t {
    ARGUMENT_NONE,
    ARGUMENT_POINT,
    ARGUMENT_EXTENT,
    ARGUMENT_NUMBER,
    ARGUMENT_NON_NEGATIVE,
    ARGUMENT_OPTIONAL_SCALE,
    ARGUMENT_KEY,
    ARGUMENT_AXIS,
    ARGUMENT_STICK,
    ARGUMENT_UP_AXIS,
    ARGUMENT_BOOLEAN,
    ARGUMENT_OPTIONAL_BOOLEAN,
    ARGUMENT_MODIFIERS,
    ARGUMENT_NAME,
    ARGUMENT_ESCAPED_TEXT, // percent-encoded, so that it can contain spaces and '#'
    ARGUMENT_POSE,
} ArgumentType;

typedef struct EventSyntax {
    const char *name;
    ArgumentType arguments[2];
    const char *usage;
} EventSyntax;

static constexpr char POSE_USAGE[] = "X Y Z QX QY QZ QW DISTANCE FOV perspective|orthographic";

static const EventSyntax syntaxes[EVENT_KIND_COUNT] = {
    [EVENT_PRESS] = {"press", {ARGUMENT_KEY}, "KEY"},
    [EVENT_RELEASE] = {"release", {ARGUMENT_KEY}, "KEY"},
    [EVENT_AXIS] = {"axis", {ARGUMENT_AXIS, ARGUMENT_NUMBER}, "AXIS VALUE"},
    [EVENT_SIZE] = {"size", {ARGUMENT_EXTENT, ARGUMENT_OPTIONAL_SCALE}, "WIDTH HEIGHT [SCALE]"},
    [EVENT_CURSOR] = {"cursor", {ARGUMENT_POINT}, "X Y"},
    [EVENT_SCROLL] = {"scroll", {ARGUMENT_NUMBER}, "NOTCHES"},
    [EVENT_FOCUS] = {"focus", {ARGUMENT_BOOLEAN}, "0|1"},
    [EVENT_MODIFIERS] = {"modifiers", {ARGUMENT_MODIFIERS}, "none|shift|ctrl|alt|ctrl+shift|..."},
    [EVENT_STICK] = {"stick", {ARGUMENT_STICK, ARGUMENT_NUMBER}, "AXIS VALUE"},
    [EVENT_ACTION] = {"action", {ARGUMENT_NAME, ARGUMENT_OPTIONAL_BOOLEAN}, "NAME [0|1]"},
    [EVENT_SWITCH] = {"switch", {ARGUMENT_NAME}, "CONTROLLER"},
    [EVENT_SET] = {"set", {ARGUMENT_NAME, ARGUMENT_NUMBER}, "NAME.KEY VALUE"},
    [EVENT_OPEN] = {"open", {ARGUMENT_ESCAPED_TEXT}, "PATH"},
    [EVENT_HIDE] = {"hide", {ARGUMENT_ESCAPED_TEXT}, "NODE"},
    [EVENT_ISOLATE] = {"isolate", {ARGUMENT_ESCAPED_TEXT}, "NODE"},
    [EVENT_RELOAD] = {"reload", {ARGUMENT_NAME}, "PLUGIN"},
    [EVENT_RADIUS] = {"radius", {ARGUMENT_NON_NEGATIVE}, "LENGTH"},
    [EVENT_UP] = {"up", {ARGUMENT_UP_AXIS}, "y|z"},
    [EVENT_HOME] = {"home", {ARGUMENT_POSE}, POSE_USAGE},
    [EVENT_JUMP] = {"jump", {ARGUMENT_POSE}, POSE_USAGE},
    [EVENT_FIT] = {"fit", {ARGUMENT_POSE}, POSE_USAGE},
    [EVENT_BOOKMARK] = {"bookmark", {ARGUMENT_POSE}, POSE_USAGE},
    [EVENT_CLEAR_BOOKMARKS] = {"forget", {ARGUMENT_NONE}, ""},
    [EVENT_ANIMATION] = {"animation", {ARGUMENT_ESCAPED_TEXT}, "NAME|INDEX|none"},
    [EVENT_TIME] = {"time", {ARGUMENT_NUMBER}, "SECONDS"},
    [EVENT_SPEED] = {"speed", {ARGUMENT_NUMBER}, "FACTOR"},
    [EVENT_PAUSE] = {"pause", {ARGUMENT_OPTIONAL_BOOLEAN}, "[0|1]"},
    [EVENT_VARIANT] = {"variant", {ARGUMENT_ESCAPED_TEXT}, "NAME|INDEX|none"},
    [EVENT_FORMAT] = {"format", {ARGUMENT_NON_NEGATIVE}, "VERSION"},
    [EVENT_START] = {"start", {ARGUMENT_NONE}, ""},
    [EVENT_FRAME] = {"frame", {ARGUMENT_NONE}, ""},
    [EVENT_STALL] = {"stall", {ARGUMENT_NON_NEGATIVE}, "SECONDS"},
    [EVENT_END] = {"end", {ARGUMENT_NONE}, ""},
};

// Each list is indexed by the value that it names, and ends with nullptr.
static const char *const stick_names[] = {"move-x", "move-y", "move-z", "look-x", "look-y", nullptr};
static const char *const up_axis_names[] = {"y", "z", nullptr};
static const char *const boolean_names[] = {"0", "1", nullptr};
static const char *const modifier_names[] = {"none",      "shift",    "ctrl",           "ctrl+shift", "alt",
                                             "alt+shift", "ctrl+alt", "ctrl+alt+shift", nullptr};
static const char *const projection_names[] = {"perspective", "orthographic", nullptr};

static const char *const *get_code_names(ArgumentType type) {
    switch (type) {
    case ARGUMENT_STICK: return stick_names;
    case ARGUMENT_UP_AXIS: return up_axis_names;
    case ARGUMENT_MODIFIERS: return modifier_names;
    default: return boolean_names;
    }
}

static constexpr size_t POSE_COMPONENT_COUNT = 9;

static double *get_pose_component(tripod_pose *pose, size_t index) {
    tripod_quat *orientation = &pose->orientation;
    double *components[POSE_COMPONENT_COUNT] = {&pose->eye.x,    &pose->eye.y,    &pose->eye.z,
                                                &orientation->x, &orientation->y, &orientation->z,
                                                &orientation->w, &pose->distance, &pose->fov};
    return components[index];
}

// ---- Parsing. Each function advances `cursor` past what it reads. ----

static constexpr char WHITESPACE[] = " \t\f\v";

static bool is_at_end(char **cursor) {
    *cursor += strspn(*cursor, WHITESPACE);
    return **cursor == '\0';
}

static char *read_token(char **cursor, Error *error) {
    if (is_at_end(cursor)) {
        error_set(error, "a field is missing");
        return nullptr;
    }
    char *token = *cursor;
    *cursor += strcspn(token, WHITESPACE);
    if (**cursor)
        *(*cursor)++ = '\0';
    return token;
}

static bool read_number(char **cursor, double minimum, double *number, Error *error) {
    const char *token = read_token(cursor, error);
    if (!token)
        return false;
    if (!text_parse_number(token, number))
        return FAIL(error, "'%.60s' is not a number%s", token,
                    strchr(token, ',') ? " (write 0.5, and no commas)" : "");
    return *number >= minimum || FAIL(error, "%.60s is below the minimum of %g", token, minimum);
}

static bool read_point(char **cursor, double minimum, tripod_vec2 *point, Error *error) {
    return read_number(cursor, minimum, &point->x, error) && read_number(cursor, minimum, &point->y, error);
}

static bool read_code(char **cursor, const char *const *names, uint32_t *code, Error *error) {
    const char *token = read_token(cursor, error);
    size_t index;
    if (!token || !lookup_name("value", token, names, g_strv_length((char **)names), &index, error))
        return false;
    *code = (uint32_t)index;
    return true;
}

static bool read_pose(char **cursor, tripod_pose *pose, Error *error) {
    for (size_t i = 0; i < POSE_COMPONENT_COUNT; i++)
        if (!read_number(cursor, -INFINITY, get_pose_component(pose, i), error))
            return false;
    uint32_t projection;
    if (!read_code(cursor, projection_names, &projection, error))
        return false;
    pose->projection = (int32_t)projection;
    return tripod_pose_valid(pose) ||
           FAIL(error,
                "invalid pose: it needs a unit quaternion, DISTANCE above 0 and FOV between 0 and 180");
}

static bool read_escaped_text(char **cursor, const char **text, Error *error) {
    char *token = read_token(cursor, error);
    if (!token)
        return false;
    g_autofree char *unescaped = g_uri_unescape_string(token, nullptr);
    if (!unescaped)
        return FAIL(error, "'%.60s' has an invalid percent-encoding; write '%%' as %%25", token);
    *text = memcpy(token, unescaped, strlen(unescaped) + 1);
    return true;
}

static bool read_argument(char **cursor, ArgumentType type, Event *event, Error *error) {
    const char *token;
    switch (type) {
    case ARGUMENT_NONE: return true;
    case ARGUMENT_POINT: return read_point(cursor, -INFINITY, &event->point, error);
    case ARGUMENT_EXTENT: return read_point(cursor, 0, &event->point, error);
    case ARGUMENT_NUMBER: return read_number(cursor, -INFINITY, &event->value, error);
    case ARGUMENT_NON_NEGATIVE: return read_number(cursor, 0, &event->value, error);
    case ARGUMENT_OPTIONAL_SCALE:
        event->value = 1;
        return is_at_end(cursor) || read_number(cursor, 0, &event->value, error);
    case ARGUMENT_KEY:
        token = read_token(cursor, error);
        return token && key_parse(token, &event->code, error);
    case ARGUMENT_AXIS:
        token = read_token(cursor, error);
        return token && axis_parse(token, &event->code, error);
    case ARGUMENT_OPTIONAL_BOOLEAN:
        event->code = 1;
        return is_at_end(cursor) || read_code(cursor, boolean_names, &event->code, error);
    case ARGUMENT_NAME: event->text = read_token(cursor, error); return event->text;
    case ARGUMENT_ESCAPED_TEXT: return read_escaped_text(cursor, &event->text, error);
    case ARGUMENT_POSE: return read_pose(cursor, &event->pose, error);
    default: return read_code(cursor, get_code_names(type), &event->code, error);
    }
}

static bool read_kind(char **cursor, EventKind *kind, Error *error) {
    const char *names[EVENT_KIND_COUNT], *token = read_token(cursor, error);
    for (size_t i = 0; i < EVENT_KIND_COUNT; i++)
        names[i] = syntaxes[i].name;
    size_t index;
    if (!token || !lookup_name("event", token, names, EVENT_KIND_COUNT, &index, error))
        return false;
    *kind = (EventKind)index;
    return true;
}

// Always returns false. A message that suggests a name needs no usage text.
static bool append_usage(Error *error, const char *name, const char *usage) {
    if (g_str_has_suffix(error->message, "?"))
        return false;
    Error cause = *error;
    return FAIL(error, "%s; the syntax is SECONDS %s%s%s", cause.message, name, *usage ? " " : "", usage);
}

bool event_parse(char *line, Event *event, Error *error) {
    if (!read_number(&line, 0, &event->time, error) || !read_kind(&line, &event->kind, error))
        return append_usage(error, "EVENT", "ARGUMENTS");
    const EventSyntax *syntax = &syntaxes[event->kind];
    bool is_valid = read_argument(&line, syntax->arguments[0], event, error) &&
                    read_argument(&line, syntax->arguments[1], event, error) &&
                    (is_at_end(&line) || FAIL(error, "unexpected extra field '%.60s'", g_strchomp(line)));
    return is_valid || append_usage(error, syntax->name, syntax->usage);
}

// ---- Formatting ----

static void append_token(GString *line, const char *token) {
    g_string_append(g_string_append_c(line, ' '), token);
}

static void append_number(GString *line, double number) {
    append_token(line, format_number(number).text);
}

static void append_pose(GString *line, tripod_pose pose) {
    for (size_t i = 0; i < POSE_COMPONENT_COUNT; i++)
        append_number(line, *get_pose_component(&pose, i));
    append_token(line, projection_names[pose.projection]);
}

static void append_argument(GString *line, ArgumentType type, const Event *event) {
    switch (type) {
    case ARGUMENT_NONE: break;
    case ARGUMENT_POINT:
    case ARGUMENT_EXTENT:
        append_number(line, event->point.x);
        append_number(line, event->point.y);
        break;
    case ARGUMENT_NUMBER:
    case ARGUMENT_NON_NEGATIVE:
    case ARGUMENT_OPTIONAL_SCALE: append_number(line, event->value); break;
    case ARGUMENT_KEY: append_token(line, key_get_name(event->code)); break;
    case ARGUMENT_AXIS: append_token(line, axis_get_name(event->code)); break;
    case ARGUMENT_NAME: append_token(line, event->text); break;
    case ARGUMENT_ESCAPED_TEXT:
        g_string_append_uri_escaped(g_string_append_c(line, ' '), event->text, "/", FALSE);
        break;
    case ARGUMENT_POSE: append_pose(line, event->pose); break;
    default: append_token(line, get_code_names(type)[event->code]); break;
    }
}

void event_format(const Event *event, GString *line) {
    const EventSyntax *syntax = &syntaxes[event->kind];
    g_string_append(line, format_number(event->time).text);
    append_token(line, syntax->name);
    append_argument(line, syntax->arguments[0], event);
    append_argument(line, syntax->arguments[1], event);
}
