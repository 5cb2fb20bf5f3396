#pragma once

// Kills and reaps every child of this process, with the process group of each that leads one. It is for an
// exit that skips the children's owners.
void kill_child_processes();
