batchbench_test(content bb_content)
