// The overlay's colours, text styles and spacing. Panels are opaque and have a lighter border, so they are
// legible and distinct on any background.
#pragma once

#include "overlay/canvas.h"

constexpr Color COLOR_PANEL = 0x1C1D21FF;
constexpr Color COLOR_BORDER = 0x55585FFF;
constexpr Color COLOR_CONTROL = 0x303238FF;   // key caps and hovered buttons
constexpr Color COLOR_SEPARATOR = 0x3A3C43FF; // also tracks
constexpr Color COLOR_TEXT = 0xF1F2F4FF;
constexpr Color COLOR_LABEL = 0xCFD2D8FF;
constexpr Color COLOR_SECONDARY_TEXT = 0xA9ADB6FF;
constexpr Color COLOR_TERTIARY_TEXT = 0x858993FF;
constexpr Color COLOR_INVERSE_TEXT = 0x16171AFF; // on bright fills
constexpr Color COLOR_ACCENT = 0xFFAE5CFF;
constexpr Color COLOR_SECONDARY_ACCENT = 0x6CB6FFFF;
constexpr Color COLOR_ERROR = 0xFF6B66FF;

constexpr TextStyle TEXT_TITLE = {.size = 15, .weight = FONT_WEIGHT_SEMIBOLD, .color = COLOR_TEXT};
constexpr TextStyle TEXT_BODY = {.size = 13, .color = COLOR_TEXT};
constexpr TextStyle TEXT_CAPTION = {.size = 12, .color = COLOR_SECONDARY_TEXT};
constexpr TextStyle TEXT_HEADING = {.size = 11, .weight = FONT_WEIGHT_SEMIBOLD, .color = COLOR_TERTIARY_TEXT};

constexpr float PANEL_MARGIN = 14; // between panels, and from the window's edge
constexpr float PANEL_PADDING_X = 16;
constexpr float PANEL_PADDING_Y = 12;
constexpr float PANEL_CORNER_RADIUS = 12;
constexpr float SIDE_PANEL_WIDTH = 280;
constexpr float LINE_HEIGHT = 18;
