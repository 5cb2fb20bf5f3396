// Backslash line continuation in OBJ and MTL.
#pragma once

// A LineFilter that replaces each backslash at the end of a line, and its line break, with spaces. A
// backslash is literal in a comment, and where it is attached to the name of a group, an object or a
// material.
void join_continued_lines(char *begin, const char *end, bool is_last_block);
