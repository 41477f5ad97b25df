package engine

import (
	"fmt"
	"strings"
	"testing"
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
			}
		})
	}
}
