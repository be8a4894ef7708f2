batchbench_test(core bb_core)
