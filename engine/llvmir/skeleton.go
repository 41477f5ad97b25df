package llvmir

import "kernmap/engine/kernel"

// Skeleton writes one function as IR that keeps only what decides its answer.
func Skeleton(module *kernel.Module, f *kernel.Function) string { return "" }
