package abi_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
)

// lean switches off the hidden block and every optional user SGPR. The kernarg pointer
// is then in s[0:1], or in s[4:5] on a GPU whose scratch descriptor comes first.
const lean = `"amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-implicitarg-ptr" "amdgpu-no-flat-scratch-init"`

// Each argument reads offset+size, and then its SGPRs. The values are llc's.
func TestSignatures(t *testing.T) {
	const long = "<8 x i32> inreg %a, <4 x i32> inreg %b, i64 inreg %c, i32 inreg %d"
	for _, c := range []struct {
		rule, cpu            string
		llvm                 int
		signature, arguments string
		size, userSGPRs      int
	}{
		{"an argument aligns to its type, and the segment ends on a dword", "gfx942", 22,
			"i8 %a, i64 %b, i16 %c", "0+1, 8+8, 16+2", 20, 2},
		{"three elements take the room of four", "gfx942", 22,
			"i32 %a, <3 x float> %v, i1 %b", "0+4, 16+16, 32+1", 36, 2},
		{"byref stores the pointee, at the stated alignment", "gfx942", 22,
			"i8 %a, ptr addrspace(4) byref({ i32, i8 }) align 16 %s, i8 %b", "0+1, 16+8, 24+1", 28, 2},
		{"padding uses up an SGPR", "gfx942", 22,
			"i32 inreg %a, ptr inreg %p", "0+4 s2, 8+8 s[4:5]", 16, 6},
		{"small arguments share an SGPR", "gfx942", 22,
			"i8 inreg %a, i8 inreg %b, i16 inreg %c, i32 inreg %d", "0+1 s2[7:0], 1+1 s2[15:8], 2+2 s2[31:16], 4+4 s3", 8, 4},
		{"preloading ends at the first argument without inreg", "gfx942", 22,
			"i32 inreg %a, i32 %b, i32 inreg %c", "0+4 s2, 4+4, 8+4", 12, 3},
		{"a struct that is marked inreg is preloaded", "gfx942", 22,
			"i32 inreg %a, { i32, i32 } inreg %s, i32 inreg %b", "0+4 s2, 4+8 s[3:4], 12+4 s5", 16, 6},
		{"there are 16 user SGPRs", "gfx942", 22,
			long, "0+32 s[2:9], 32+16 s[10:13], 48+8 s[14:15], 56+4", 60, 16},
		{"LLVM 19 holds one back", "gfx942", 19,
			long, "0+32 s[2:9], 32+16 s[10:13], 48+8, 56+4", 60, 14},
		{"the scratch descriptor takes four", "gfx90a", 22,
			long, "0+32 s[6:13], 32+16, 48+8, 56+4", 60, 14},
		{"inreg does nothing on a GPU that cannot preload", "gfx1030", 22,
			"i32 inreg %a", "0+4", 4, 6},
	} {
		text := "define amdgpu_kernel void @k(" + c.signature + ") " + lean + " { ret void }"
		report, err := engine.Explain([]byte(text), engine.Options{CPU: c.cpu, LLVM: c.llvm})
		if err != nil {
			t.Fatalf("%s: %v", c.rule, err)
		}
		k := report.Kernels[0]
		var arguments []string
		for _, f := range k.OfKind(layout.Explicit) {
			arguments = append(arguments, strings.TrimSpace(fmt.Sprintf("%d+%d %s", f.Offset, f.Size, f.Location)))
		}
		if got := strings.Join(arguments, ", "); got != c.arguments || k.Segment.Size != c.size || k.UserSGPRCount != c.userSGPRs {
			t.Errorf("%s:\n got %s; %d bytes, %d user SGPRs\nwant %s; %d bytes, %d user SGPRs",
				c.rule, got, k.Segment.Size, k.UserSGPRCount, c.arguments, c.size, c.userSGPRs)
		}
	}
}
