package callable_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/predict/callable"
)

func table(values []callable.Value) string {
	var rows strings.Builder
	for _, value := range values {
		fmt.Fprintln(&rows, value.Name, value.Location, value.Class, value.MaskText())
	}
	return rows.String()
}

// The registers are those of llc 22's argumentInfo and kernarg loads for this kernel.
func TestKernelValues(t *testing.T) {
	const text = `define amdgpu_kernel void @k(ptr inreg %p, i8 inreg %a, i16 inreg %b, <4 x i32> inreg %v, i32 %rest)
  "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-workitem-id-z" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z" { ret void }`
	const want = `dispatch_ptr s[0:1] SGPR_64 all
kernarg_segment_ptr s[2:3] SGPR_64 all
p s[4:5] SGPR_64 all
a s6[7:0] SGPR_32 0xff
b s6[31:16] SGPR_32 0xffff0000
v s[8:11] 4 x SGPR_32 all
workgroup_id_x s12 SGPR_32 all
workgroup_id_y s13 SGPR_32 all
workitem_id_x v0[9:0] VGPR_32 0x3ff
workitem_id_y v0[19:10] VGPR_32 0xffc00
`
	report, err := engine.Explain([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := table(report.Kernels[0].Values); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestStripTilesTheSGPRs(t *testing.T) {
	f := functions(t, `define void @f(<6 x i32> inreg %v, i32 %n) "amdgpu-no-dispatch-id" "amdgpu-no-lds-kernel-id" { ret void }`, engine.Options{})[0]
	var got []string
	for _, run := range f.SGPRs {
		got = append(got, run.String()+" "+run.Name)
	}
	const want = "s[0:3] v, s[4:5] dispatch_ptr, s[6:7] queue_ptr, s[8:9] implicitarg_ptr, s[10:11] v, " +
		"s12 workgroup_id_x, s13 workgroup_id_y, s14 workgroup_id_z, s15 unused"
	if strings.Join(got, ", ") != want || f.Arguments[0].Location != "s[0:3], s[10:11]" || !strings.Contains(f.Values[4].Off, "amdgpu-no-dispatch-id") {
		t.Errorf("got %q and %+v", got, f.ABI)
	}
}

func TestVastArgumentIsCountedNotWalked(t *testing.T) {
	text := "%t0 = type { i8 }\n"
	for i := range 28 {
		text += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	argument := functions(t, text+"define void @f(%t28 %x) { ret void }", engine.Options{})[0].Arguments[0]
	if argument.StackSize != 4*(1<<28-31) {
		t.Errorf("%+v", argument)
	}
}

func TestUnknownTypeIsRefused(t *testing.T) {
	if _, err := engine.Explain([]byte("define void @f(%missing %x) { ret void }"), engine.Options{}); err == nil || !strings.Contains(err.Error(), "%missing") {
		t.Errorf("got %v", err)
	}
}

func TestMissingAttributesLeaveRegistersUndetermined(t *testing.T) {
	f := functions(t, "define void @f(i32 inreg %x) #3 { ret void }", engine.Options{})[0]
	if len(f.Doubts) != 1 || !strings.Contains(f.Doubts[0].Cause, "#3") {
		t.Errorf("%+v", f.Doubts)
	}
}

func TestOldByValTakesItsTypeFromThePointer(t *testing.T) {
	argument := functions(t, "define void @f([3 x i32] addrspace(5)* byval %x) { ret void }", engine.Options{})[0].Arguments[0]
	if argument.Location != "stack +0 to +11" {
		t.Errorf("%+v", argument)
	}
}
