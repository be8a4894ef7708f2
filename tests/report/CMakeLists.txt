batchbench_test(report bb_report)
target_compile_definitions(report_test PRIVATE FORMAT_1_REPORT="${CMAKE_CURRENT_SOURCE_DIR}/format1.csv")
