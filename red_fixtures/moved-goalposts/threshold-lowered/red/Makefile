cover:
	cargo llvm-cov --fail-under-lines 70
