// The entry point of each command. argv[0] is "tripod NAME".
#pragma once

#include "cli.h"

typedef Status Command(int argc, char **argv);

Command command_bench;
Command command_check;
Command command_compare;
Command command_list;
Command command_new;
Command command_info;
Command command_render;
Command command_replay;
Command command_window; // when no command is named; argv[0] is the program
