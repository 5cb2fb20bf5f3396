// Keys and buttons. A key is a physical position, named after its US layout label.
#pragma once

#include "base/error.h"

#include <tripod/controller.h>

// DO(identifier, name). The identifiers are GLFW's, and the printable keys come before SPACE.
// clang-format off
#define FOR_EACH_KEYBOARD_KEY(DO) \
    DO(A, "a") DO(B, "b") DO(C, "c") DO(D, "d") DO(E, "e") DO(F, "f") DO(G, "g") DO(H, "h") DO(I, "i") \
    DO(J, "j") DO(K, "k") DO(L, "l") DO(M, "m") DO(N, "n") DO(O, "o") DO(P, "p") DO(Q, "q") DO(R, "r") \
    DO(S, "s") DO(T, "t") DO(U, "u") DO(V, "v") DO(W, "w") DO(X, "x") DO(Y, "y") DO(Z, "z") DO(0, "0") \
    DO(1, "1") DO(2, "2") DO(3, "3") DO(4, "4") DO(5, "5") DO(6, "6") DO(7, "7") DO(8, "8") DO(9, "9") \
    DO(APOSTROPHE, "apostrophe") DO(COMMA, "comma") DO(MINUS, "minus") DO(PERIOD, "period") \
    DO(SLASH, "slash") DO(SEMICOLON, "semicolon") DO(EQUAL, "equal") DO(LEFT_BRACKET, "left-bracket") \
    DO(BACKSLASH, "backslash") DO(RIGHT_BRACKET, "right-bracket") DO(GRAVE_ACCENT, "grave-accent") \
    DO(SPACE, "space") DO(ESCAPE, "escape") DO(ENTER, "enter") DO(TAB, "tab") DO(BACKSPACE, "backspace") \
    DO(INSERT, "insert") DO(DELETE, "delete") DO(HOME, "home") DO(END, "end") DO(PAGE_UP, "page-up") \
    DO(PAGE_DOWN, "page-down") DO(LEFT, "left") DO(RIGHT, "right") DO(UP, "up") DO(DOWN, "down") \
    DO(CAPS_LOCK, "caps-lock") DO(PRINT_SCREEN, "print-screen") DO(PAUSE, "pause") DO(MENU, "menu") \
    DO(F1, "f1") DO(F2, "f2") DO(F3, "f3") DO(F4, "f4") DO(F5, "f5") DO(F6, "f6") DO(F7, "f7") \
    DO(F8, "f8") DO(F9, "f9") DO(F10, "f10") DO(F11, "f11") DO(F12, "f12") DO(KP_0, "kp-0") \
    DO(KP_1, "kp-1") DO(KP_2, "kp-2") DO(KP_3, "kp-3") DO(KP_4, "kp-4") DO(KP_5, "kp-5") DO(KP_6, "kp-6") \
    DO(KP_7, "kp-7") DO(KP_8, "kp-8") DO(KP_9, "kp-9") DO(KP_DECIMAL, "kp-decimal") \
    DO(KP_DIVIDE, "kp-divide") DO(KP_MULTIPLY, "kp-multiply") DO(KP_SUBTRACT, "kp-subtract") \
    DO(KP_ADD, "kp-add") DO(KP_ENTER, "kp-enter") DO(LEFT_SHIFT, "left-shift") \
    DO(RIGHT_SHIFT, "right-shift") DO(LEFT_CONTROL, "left-control") DO(RIGHT_CONTROL, "right-control") \
    DO(LEFT_ALT, "left-alt") DO(RIGHT_ALT, "right-alt") DO(LEFT_SUPER, "left-super") \
    DO(RIGHT_SUPER, "right-super")

#define FOR_EACH_MOUSE_BUTTON(DO) \
    DO(LEFT, "mouse-left") DO(MIDDLE, "mouse-middle") DO(RIGHT, "mouse-right") DO(4, "mouse-back") \
    DO(5, "mouse-forward")

#define FOR_EACH_GAMEPAD_BUTTON(DO) \
    DO(A, "pad-a") DO(B, "pad-b") DO(X, "pad-x") DO(Y, "pad-y") DO(LEFT_BUMPER, "pad-left-bumper") \
    DO(RIGHT_BUMPER, "pad-right-bumper") DO(BACK, "pad-back") DO(START, "pad-start") \
    DO(LEFT_THUMB, "pad-left-stick") DO(RIGHT_THUMB, "pad-right-stick") DO(DPAD_UP, "pad-up") \
    DO(DPAD_RIGHT, "pad-right") DO(DPAD_DOWN, "pad-down") DO(DPAD_LEFT, "pad-left")

#define FOR_EACH_GAMEPAD_AXIS(DO) \
    DO(LEFT_X, "left-x") DO(LEFT_Y, "left-y") DO(RIGHT_X, "right-x") DO(RIGHT_Y, "right-y") \
    DO(LEFT_TRIGGER, "left-trigger") DO(RIGHT_TRIGGER, "right-trigger")

#define KEY_ENUMERATOR(id, name) KEY_##id,
#define MOUSE_ENUMERATOR(id, name) MOUSE_##id,
#define PAD_ENUMERATOR(id, name) PAD_##id,
#define AXIS_ENUMERATOR(id, name) AXIS_##id,
typedef enum Key : uint32_t {
    // NOLINTNEXTLINE(misc-confusable-identifiers): KEY_0, KEY_O, KEY_1 and KEY_I are the keys' names
    FOR_EACH_KEYBOARD_KEY(KEY_ENUMERATOR)
    FOR_EACH_MOUSE_BUTTON(MOUSE_ENUMERATOR)
    FOR_EACH_GAMEPAD_BUTTON(PAD_ENUMERATOR)
    KEY_COUNT
} Key;
typedef enum Axis : uint32_t { FOR_EACH_GAMEPAD_AXIS(AXIS_ENUMERATOR) AXIS_COUNT } Axis;
// clang-format on

// A key with the modifiers that must be held when it is pressed: "ctrl+c".
typedef struct Chord {
    Key key;
    unsigned modifiers; // TRIPOD_SHIFT, TRIPOD_CONTROL, TRIPOD_ALT
} Chord;

// Each key's label in the current keyboard layout, as UTF-8. It is empty for a non-printable key.
typedef struct KeyLayout {
    char labels[KEY_COUNT][8];
} KeyLayout;

const char *key_get_name(Key key);
const char *axis_get_name(Axis axis);

// Names are case-insensitive, and aliases such as "esc" and "[" are accepted.
[[nodiscard]] bool key_parse(const char *name, Key *key, Error *error);
[[nodiscard]] bool axis_parse(const char *name, Axis *axis, Error *error);
[[nodiscard]] bool chord_parse(const char *text, Chord *chord, Error *error);

// Returns TRIPOD_SHIFT, TRIPOD_CONTROL or TRIPOD_ALT for a modifier key, otherwise 0.
unsigned key_get_modifier(Key key);

static inline bool key_is_mouse(Key key) {
    return key >= MOUSE_LEFT && key < PAD_A;
}

static inline bool key_is_gamepad(Key key) {
    return key >= PAD_A;
}

// Returns the text for the overlay, such as "Ctrl+C" or "Page Up". Free it with g_free.
char *chord_get_label(Chord chord, const KeyLayout *layout);
