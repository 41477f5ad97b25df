package toolchain

import "testing"

func TestAMissingPartIsToldFromAFailure(t *testing.T) {
	for output, want := range map[string]string{
		"<stdin>:1:10: fatal error: 'hip/hip_runtime.h' file not found":                                "the HIP headers (hip/hip_runtime.h)",
		"cuda_wrappers/cmath:27:15: fatal error: 'cmath' file not found":                               "a C++ library (<cmath>)",
		"<stdin>:1:10: fatal error: stdio.h: No such file or directory":                                "the header stdio.h",
		`clang: error: unable to execute command: Executable "clang-offload-bundler" doesn't exist!`:   "the program clang-offload-bundler",
		"gcc: fatal error: cannot execute 'as': execvp: No such file or directory":                     "the program as",
		"ld: cannot find Scrt1.o: No such file or directory":                                           "the library Scrt1.o",
		"<stdin>:3:1: error: static assertion failed due to requirement 'sizeof(struct k_args) == 24'": "",
		"llc: error: <stdin>:1:31: expected type":                                                      "",
	} {
		if got := missingPart(output); got != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}
