package target

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:embed intrinsics.txt
var intrinsics string

// KnowsIntrinsic reports whether the release expands a call in place. To llc, an
// "llvm." name that it does not know is an external function like any other.
func (r Release) KnowsIntrinsic(name string) bool {
	name, ok := strings.CutPrefix(name, "llvm.")
	if !ok || name == "" {
		return false
	}
	name, isAMDGCN := strings.CutPrefix(name, "amdgcn.")
	if !isAMDGCN || strings.HasPrefix(name, "image.") {
		// Retired families, such as llvm.SI and llvm.OpenCL, were capitalised.
		return name[0] >= 'a'
	}
	if isUpgraded(name) {
		return true
	}
	for {
		if _, rest, found := strings.Cut(intrinsics, "\n"+name+" "); found {
			since, _ := strconv.Atoi(rest[:strings.IndexByte(rest, '\n')])
			return r.Version >= since
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !strings.ContainsAny(name[dot:], "0123456789") {
			return false
		}
		// What was cut off may be the type of an overload.
		name = name[:dot]
	}
}

// isUpgraded picks the retired intrinsics that LLVM rewrites to instructions as it reads them.
func isUpgraded(name string) bool {
	for _, prefix := range []string{"atomic.inc", "atomic.dec", "ds.fadd", "ds.fmin", "ds.fmax", "alignbit", "ldexp"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
