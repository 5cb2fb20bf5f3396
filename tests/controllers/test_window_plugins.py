"""Plugin faults and reloading in a real window."""
from desktop import INSTANT, WindowTest, wheel_plugin


class WindowPluginTest(WindowTest):
    def test_fix_in_header_resumes_crashed_plugin(self) -> None:
        header = self.write("change.h", "#include <stdlib.h>\nstatic int get_fov(void) { abort(); }\n")
        source = self.write("mine.c", '#include "change.h"\n' + wheel_plugin("step->pose.fov = get_fov()"))
        viewer = self.open("--plugin", source, "--controller", "mine", *INSTANT)
        viewer.xdotool("click 4")
        viewer.wait_for_message("crashed (Aborted) at change.h:2")
        viewer.wait_for_title("orbit")
        header.write_text("static int get_fov(void) { return 20; }\n")
        viewer.wait_for_title("mine")
        viewer.xdotool("click 4")
        self.assertIn("--fov 20", viewer.view())
        viewer.quit()

    def test_slow_plugin_is_reported_and_stopped(self) -> None:
        source = self.write("mine.c", "#include <unistd.h>\n" + wheel_plugin("usleep(300000)"))
        viewer = self.open("--plugin", source, "--controller", "mine")
        viewer.xdotool("click 4 click 5 " * 10)
        viewer.wait_for_message("'mine' failed: it is too slow")
        viewer.wait_for_title("orbit")
        viewer.quit()
