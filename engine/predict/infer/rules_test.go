package infer_test

import (
	"slices"
	"strings"
	"testing"

	"kernmap/engine/kernel"
	"kernmap/engine/predict/infer"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/target"
)

const callees = `
define void @helper() {
  call i32 @llvm.amdgcn.workgroup.id.z()
  ret void
}
define void @recursive() {
  call i64 @llvm.amdgcn.dispatch.id()
  call void @recursive()
  ret void
}
`

func hiddenLoad(typ, offset string) string {
	return "%block = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n" +
		"%at = getelementptr i8, ptr addrspace(4) %block, i64 " + offset + "\n%value = load " + typ + ", ptr addrspace(4) %at"
}

// Each body keeps the inputs whose "amdgpu-no-" attribute opt-22 -passes=amdgpu-attributor
// gives an empty kernel on gfx942, and withholds from this one.
func TestWhatABodyKeeps(t *testing.T) {
	gpu, _ := target.FindGPU("gfx942")
	amdhsa, _ := target.FindOS("amdhsa")
	release := target.Releases[slices.IndexFunc(target.Releases, func(r target.Release) bool { return r.Version == 22 })]
	for _, c := range []struct{ body, keeps string }{
		{"", ""},
		{"call i32 @llvm.amdgcn.workitem.id.x()", ""}, // a kernel always has X
		{"call i32 @llvm.amdgcn.workitem.id.y()", "workitem-id-y"},
		{"call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()", "dispatch-ptr"},
		{"call void @helper()", "workgroup-id-z"},
		{"call void @recursive()", "dispatch-id"},
		{hiddenLoad("i16", "12"), "implicitarg-ptr"},
		{hiddenLoad("i64", "96"), "heap-ptr implicitarg-ptr"},
	} {
		modules, err := llvmir.Read("define amdgpu_kernel void @k() {\n" + c.body + "\nret void\n}" + callees)
		if err != nil {
			t.Fatal(err)
		}
		analysis := infer.New(target.Target{GPU: gpu, Release: release, OS: amdhsa, CodeObject: 6})
		if got := kept(analysis, modules[0].Functions[0]); got != c.keeps {
			t.Errorf("%s\nkeeps %q, want %q", c.body, got, c.keeps)
		}
	}
}

func kept(analysis *infer.Analysis, f *kernel.Function) string {
	var names []string
	for input := range (analysis.Inferable() &^ analysis.Apply(f).Without).Each() {
		names = append(names, strings.TrimPrefix(input.Attribute(), "amdgpu-no-"))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
