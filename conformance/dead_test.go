package conformance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

const deadCodeDeclarations = `target triple = "amdgcn-amd-amdhsa"
@dynamic = external addrspace(3) global [0 x i32]
declare void @effect()
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @endless(i32) nounwind memory(none)
declare i32 @plain(i32)
declare i32 @llvm.umax.i32(i32, i32)
define internal void @wrapper() alwaysinline {
  call void @effect()
  ret void
}
define internal void @guarded(i1 %c) alwaysinline {
  br i1 %c, label %yes, label %no
yes:
  call void @effect()
  br label %no
no:
  ret void
}
`

// deadCode gives kernels whose names start with "sure" where the text decides what llc removes.
func deadCode() string {
	const diamond = ", label %there, label %end\nthere:\nUSE\nbr label %end\nend:"
	places := []struct{ name, code string }{
		{"sure", "ret void\nthere:\nUSE"},
		{"sure", "ret void\nthere:\nUSE\nbr label %there\nend:"},
		{"sure", "br i1 false" + diamond},
		{"sure", "br i1 true" + diamond},
		{"sure", "%c = icmp eq i32 %n, 0\nbr i1 %c" + diamond},
		{"open", "%c = icmp ne i32 %n, %n\nbr i1 %c" + diamond},
		{"open", "switch i32 3, label %end [ i32 1, label %there ]\nthere:\nUSE\nbr label %end\nend:"},
	}
	const loadsLDS = "%v = load i32, ptr addrspace(3) @dynamic\n"
	var text strings.Builder
	add := func(name, code string) {
		fmt.Fprintf(&text, "define amdgpu_kernel void @%s%d(ptr inreg %%p, i32 inreg %%n) {\n%s\nret void\n}\n", name, text.Len(), code)
	}
	for _, place := range places {
		for _, use := range []string{
			"call void @effect()", "call void %p()", "call void @wrapper()", "store volatile i32 0, ptr addrspace(3) @dynamic",
			"%s = alloca i32, addrspace(5)\nstore volatile i32 0, ptr addrspace(5) %s",
		} {
			add(place.name, strings.Replace(place.code, "USE", use, 1))
		}
	}
	add("sure", "%v = call i32 @pure(i32 %n)")
	add("sure", "%v = call i32 @endless(i32 %n)")
	add("sure", "%v = call i32 @plain(i32 %n) nounwind willreturn readonly")
	add("sure", "%v = call i32 @pure(i32 %n)\nstore i32 %v, ptr %p")
	add("sure", "br label %end\nthere:\ncall void @effect()\nbr label %end\nend:\ncall void @effect()")
	add("open", "%v = call i32 @pure(i32 %n)\n%w = mul i32 %v, 0\nstore i32 %w, ptr %p")
	add("open", "call void @guarded(i1 false)")
	add("open", loadsLDS+"%w = call i32 @llvm.umax.i32(i32 %v, i32 1)")
	add("open", loadsLDS+"%w = and i32 %v, 0\nstore i32 %w, ptr %p")
	return deadCodeDeclarations + text.String()
}

func TestDeadCodeIsRightOrInDoubt(t *testing.T) {
	text := deadCode()
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		want := compilerSays(string(toolchain.Run(t, []byte(text), fmt.Sprint("llc-", llvm), "-mcpu=gfx90a")))
		d, err := engine.Open([]byte(text), engine.Options{CPU: "gfx90a", LLVM: llvm})
		if err != nil {
			t.Fatal(err)
		}
		for i, entry := range d.Entries {
			if entry.Callable {
				continue
			}
			whole, _ := d.Layout(i)
			short, options, _ := d.LayoutOnly(i)
			for _, l := range []*layout.Layout{whole, explainIR(t, short, options).Kernels[0].Layout} {
				inDoubt := slices.Contains(l.Undetermined, layout.TopicRegisters) || slices.Contains(l.Undetermined, layout.TopicHidden)
				if inDoubt && strings.HasPrefix(l.Name, "sure") || !inDoubt && kernmapSays(l) != want[l.Name] {
					t.Errorf("line %d, with the doubts %v\nkernmap: %s\nllc:     %s", entry.Line, l.Doubts, kernmapSays(l), want[l.Name])
				}
			}
		}
	})
}
