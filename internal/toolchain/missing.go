package toolchain

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// Missing ends a test that lacks a part of its toolchain: it is skipped, or fails when CI=true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("the toolchain lacks %s, and CI must not skip the tests that need it", what)
	}
	t.Skipf("the toolchain lacks %s", what)
}

// complaints pairs what a program prints when a part of it is not installed with that part's name.
var complaints = [...]struct{ pattern, part string }{
	{`fatal error: '(hip/\S+)' file not found`, "the HIP headers ($1)"},
	{`fatal error: '(\w+)' file not found`, "a C++ library (<$1>)"},
	{`fatal error: '(\S+)' file not found`, "the header $1"},
	{`fatal error: (\S+): No such file or directory`, "the header $1"},
	{`"?Could not find standard C\+\+ header`, "a C++ library"},
	{`cannot find HIP runtime`, "the HIP headers"},
	{`cannot find ROCm device library`, "the ROCm device libraries"},
	{`cannot open file '(\S+\.bc)': No such file`, "the device library $1"},
	{`Executable "(\S+)" doesn't exist`, "the program $1"},
	{`(?s)posix_spawn failed: No such file.*?error: amdgcn-link command failed`, "the linker lld"},
	{`(?s)(?:posix_spawn failed|unable to execute command): No such file.*?error: (\S+) command failed`, "the program $1"},
	{`fatal error: cannot (?:execute|find) ['‘]([^'’\s]+)`, "the program $1"},
	{`env: ['‘]?([\w.+-]+)['’]?: No such file|: ([\w.+-]+): (?:command )?not found`, "the program $1$2"}, // from a wrapper script
	{`invalid linker name in argument '-fuse-ld=(\S+)'`, "the linker $1"},
	{`(?:cannot find|cannot open|unable to find library) (-l[\w+]+|\w*crt\w+\.o)`, "the library $1"},
	{`error while loading shared libraries: ([^:\s]+)`, "the library $1"},
	{`unable to get target for '(amdgcn[^']*)'|No available targets are compatible with triple "amdgcn`, "LLVM's AMDGPU target"},
	{`_Float16['’] is not supported on this target`, "a C compiler with _Float16"},
	{`No module named '(\S+)'`, "the Python module $1"},
	{`rustup could not choose a version|can't find crate for .(?:std|core).`, "an installed Rust toolchain"},
	{`unstable library feature .offset_of|could not find .offset_of. in`, "Rust 1.77 or later"},
}

// missingPart names what a failed program says is not installed, or gives "" where it failed for another cause.
func missingPart(output string) string {
	for _, c := range complaints {
		pattern := regexp.MustCompile(c.pattern)
		if match := pattern.FindStringSubmatchIndex(output); match != nil {
			return strings.TrimSpace(string(pattern.ExpandString(nil, c.part, output, match)))
		}
	}
	return ""
}
