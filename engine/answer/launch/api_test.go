package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
)

// The values follow ihipModuleLaunchKernel in clr's hip_module.cpp, and submitKernelInternal in rocvirtual.cpp.
func TestEachAPIWritesItsOwnValues(t *testing.T) {
	const (
		openCL = "block_count 0 1 1 group_size 256 1 1 remainder 100 0 0 global_offset 0 0 0 grid_dims 1"
		hipExt = "block_count 1 1 1 group_size 100 1 1 remainder 0 0 0 global_offset 0 0 0 grid_dims 3"
		blocks = "block_count 100 1 1 group_size 256 1 1 remainder 0 0 0 global_offset 0 0 0 grid_dims 3"

		hipSource = `extern "C" __global__ void k(int *p) { p[0] = blockDim.x; }`
		ir        = "define amdgpu_kernel void @k(i32 %n) {\n  ret void\n}\n"
		version   = "!opencl.ocl.version = !{!1}\n!1 = !{i32 2, i32 0}\n"
	)
	for _, c := range []struct {
		name, text, unit, want string
		assumed                bool
	}{
		{"HIP source", hipSource, "", hipExt, false},
		{"HIP source, in items", hipSource, "items", hipExt, false},
		{"HIP source, in blocks", hipSource, "blocks", blocks, false},
		{"HIP source, overruled", hipSource, "opencl", openCL, false},
		{"OpenCL source", "kernel void k(global int *p) { p[0] = get_local_size(0); }", "", openCL, false},
		{"a mangled name", strings.Replace(ir, "@k", "@_Z1ki", 1) + version, "", hipExt, false},
		{"HIP's unit id", "@__hip_cuid_1f = addrspace(1) global i8 0\n" + ir + version, "", hipExt, false},
		{"OpenCL's types", strings.Replace(ir, "{", "!kernel_arg_type !0 {", 1) + `!0 = !{!"int"}`, "", openCL, false},
		{"a version that HIP has too", ir + version, "", openCL, true},
		{"no sign", ir, "", openCL, true},
		{"no sign, but chosen", ir, "hip-ext", hipExt, false},
	} {
		k := explain(t, c.text, engine.Options{Grid: "100", Group: "256", GridUnit: c.unit})
		notes := fmt.Sprint(k.Launch.Notes)
		if got := hiddenValues(k); got != c.want || strings.Contains(notes, "would write block_count_x 1, grid_dims 3, group_size_x 100, remainder_x 0") != c.assumed {
			t.Errorf("%s: got %s with %s", c.name, got, notes)
		}
		d, err := engine.Open([]byte(c.text), engine.Options{Grid: "100", Group: "256", GridUnit: c.unit})
		if err != nil {
			t.Fatal(err)
		}
		reduced, options, err := d.LayoutOnly(0)
		if err != nil {
			t.Fatal(err)
		}
		if got := hiddenValues(explain(t, reduced, options)); got != c.want {
			t.Errorf("%s, without its code: got %s", c.name, got)
		}
	}
	if k := explain(t, ir, engine.Options{Grid: "512,1,1", Group: "256"}); len(k.Launch.Notes) > 0 {
		t.Errorf("the APIs agree, yet got %v", k.Launch.Notes)
	}
}

func TestCommaInANumberSetsNoSecondArgument(t *testing.T) {
	const text = "define amdgpu_kernel void @k(float %g, i32 %n, i32 %m)"
	for values, clear := range map[string]bool{
		"g=0,5": false, "g = -1,25 m=3": false, "n=1,000": false, "n=1 000": false, "0,5 7": false, "0,5;7": false, "1,000": false,
		"g=0.5,n=5": true, "g=0, 5": true, "1,2,3": true, "g=1,2=4": true, "n=0x10,4": true,
	} {
		_, err := engine.Explain([]byte(text), engine.Options{Values: values})
		if clear != (err == nil) || err != nil && !strings.Contains(err.Error(), "one number or two") {
			t.Errorf("%s: got %v", values, err)
		}
	}
	if _, err := engine.Explain([]byte(text), engine.Options{Grid: "1,024"}); err == nil {
		t.Error("1,024 was taken for two dimensions")
	}
}
