package llvmir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/kernel"
	"kernmap/engine/read/llvmir"
)

func readOne(t *testing.T, text string) *kernel.Function {
	t.Helper()
	modules, err := llvmir.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return modules[0].Functions[0]
}

func TestUsesLeaveOutCommentsStringsAndDebugRecords(t *testing.T) {
	f := readOne(t, `define amdgpu_kernel void @k(i32 %a, i32 %"b", i32 %0, i32 %"0") {
  ; %a
  call void asm "%a }", ""()
    #dbg_value(i32 %a, !1, !DIExpression(), !2)
  call void @llvm.dbg.value(metadata i32 %a, metadata !1, metadata !DIExpression())
  %ab = add i32 %b, %0
  ret void
}`)
	var got [][]int
	for _, p := range f.Params {
		got = append(got, p.UsedOn)
	}
	if want := [][]int{nil, {6}, {6}, nil}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("used on %v, want %v", got, want)
	}
}

func TestLoadsAreFollowedWhateverTheOrderOfBlocks(t *testing.T) {
	f := readOne(t, `define amdgpu_kernel void @k() {
  br label %first
second:
  %x = load volatile i16, i16 addrspace(4)* %typed, align 2, !range !{i16 1, i16 5}
  ret void
first:
  %h = tail call noundef align 8 i8 addrspace(4)*
      @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr inbounds nuw i8, i8 addrspace(4)* %h, i64 14
  %typed = bitcast i8 addrspace(4)* %p to i16 addrspace(4)*
  br label %second
}`)
	loads := f.Body.Loads
	if len(loads) != 1 || loads[0].Line != 4 || loads[0].Offset != 14 || loads[0].Simple || *loads[0].Range != (kernel.Range{Low: 1, High: 5}) {
		t.Errorf("%+v", loads)
	}
}

func TestPointerThatAdvancesInALoopIsVariable(t *testing.T) {
	f := readOne(t, `define amdgpu_kernel void @k() {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %h, %0 ], [ %next, %loop ]
  %x = load volatile i8, ptr addrspace(4) %p
  %next = getelementptr i8, ptr addrspace(4) %p, i64 1
  br label %loop
}`)
	if !slices.ContainsFunc(f.Body.Loads, func(l kernel.Load) bool { return l.Variable && l.Choices == nil }) {
		t.Errorf("%+v", f.Body.Loads)
	}
}

// dump is shaped like a Triton kernel: one long body of numbered values, with debug locations.
func dump(lines int) string {
	var out strings.Builder
	out.WriteString("define amdgpu_kernel void @k(ptr addrspace(1) inreg %0, i32 inreg %1) #0 !dbg !1 {\n")
	for i := 2; i < lines; i++ {
		switch i % 4 {
		case 0:
			fmt.Fprintf(&out, "  %%%d = getelementptr inbounds half, ptr addrspace(1) %%0, i32 %%%d, !dbg !%d\n", i, i-1, i/8)
		case 1:
			fmt.Fprintf(&out, "  %%%d = tail call float @llvm.amdgcn.exp2.f32(float %%%d), !dbg !%d\n", i, i-1, i/8)
		default:
			fmt.Fprintf(&out, "  %%%d = insertelement <8 x half> %%%d, half %%%d, i64 3, !dbg !%d\n", i, i-1, i/2, i/8)
		}
	}
	out.WriteString("  ret void\n}\nattributes #0 = { nounwind \"amdgpu-no-queue-ptr\" }\n")
	for i := range lines / 8 {
		fmt.Fprintf(&out, "!%d = !DILocation(line: %d, column: 7, scope: !1)\n", i, i)
	}
	return out.String()
}

func BenchmarkRead(b *testing.B) {
	for _, lines := range []int{3000, 30000} {
		text := dump(lines)
		b.Run(fmt.Sprint(len(text)>>10, "KB"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := llvmir.Read(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
