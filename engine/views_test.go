package engine

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/internal/irgen"
)

// BenchmarkViews times the views alone, for a kernel that uses its arguments and reads two hidden fields.
func BenchmarkViews(b *testing.B) {
	for _, count := range []int{6, 60, 600, 6000} {
		b.Run(fmt.Sprint(count, "-arguments"), func(b *testing.B) {
			var params, uses []string
			for i := range count {
				param := fmt.Sprintf("%s %%a%d", [...]string{"ptr addrspace(1)", "i32", "i16"}[i%3], i)
				params, uses = append(params, param), append(uses, "  store "+param+", ptr null\n")
			}
			d, err := Open([]byte("define amdgpu_kernel void @k("+strings.Join(params, ", ")+") {\n"+strings.Join(uses, "")+`
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %h
  %at = getelementptr i8, ptr addrspace(4) %h, i64 12
  %size = load i16, ptr addrspace(4) %at
  ret void
}`), Options{})
			if err != nil {
				b.Fatal(err)
			}
			k, err := d.reader.kernel(0)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				d.addViews(k)
				d.addPassViews(k)
			}
		})
	}
}

// Whatever the reader accepts, every view can be built, and covers the whole signature.
func FuzzViews(f *testing.F) {
	f.Add(irgen.Kernels(1, 2, irgen.Types), uint8(0))
	f.Add(irgen.Kernels(2, 2, irgen.ExoticTypes), uint8(3))
	f.Add(`define [40 x i32] @f(<3 x half> inreg %v, ptr addrspace(5) byval({ i8 }) %s, ...) "amdgpu-max-num-workgroups"="1,2,3"
  !reqd_work_group_size !{i32 1, i32 2, i32 3} {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %h, i64 12
  %size = load i16, ptr addrspace(4) %at, !range !{i16 1, i16 9}
}`, uint8(7))
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		report, err := Explain([]byte(text), Options{Kind: IR, LLVM: 19 + int(choice%4), CodeObject: 4 + int(choice%3), PreloadRegisters: true})
		if err != nil {
			return
		}
		for _, k := range report.Kernels {
			if k.Metadata == nil || len(k.Lowered.Arguments) < k.Summary().Arguments {
				t.Errorf("%s: %+v", k.Name, k.Views)
			}
		}
	})
}
