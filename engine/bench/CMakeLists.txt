tripod_module(bench
    SOURCES
        bench_result.c
        comparison.c
        csv_report.c
        frame_completion.c
        histogram.c
        html_report.c
        html_writer.c
        json_report.c
        report_text.c
        result_diff.c
        result_file.c
        statistics.c
        svg_charts.c
        terminal_report.c
        trace_report.c
    PUBLIC tripod_base tripod_headers PkgConfig::jansson)
set_target_properties(tripod_bench PROPERTIES C_COMPILER_LAUNCHER "") # ccache misses changes to an #embed
