package toolchain

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"
)

// EachRelease runs a subtest for LLVM 19, 22 and 24, or for those that KERNMAP_TEST_LLVM lists, as in "20,21".
func EachRelease(t *testing.T, test func(t *testing.T, release int)) {
	t.Helper()
	list := cmp.Or(os.Getenv("KERNMAP_TEST_LLVM"), "19,22,24")
	for item := range strings.SplitSeq(list, ",") {
		release, err := strconv.Atoi(item)
		if err != nil {
			t.Fatalf("KERNMAP_TEST_LLVM: %v", err)
		}
		t.Run("llvm"+item, func(t *testing.T) { test(t, release) })
	}
}

// Versioned names a release's program: "llc-22".
func Versioned(program string, release int) string { return program + "-" + strconv.Itoa(release) }
