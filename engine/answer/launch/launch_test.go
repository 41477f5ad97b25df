package launch_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

func kernelWith(attributes string) string {
	return `define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %mode, i16 inreg %stride, float inreg %gain,
    { i32, i64 } %shape, ptr addrspace(3) %lds) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" ` + attributes + " {\n  ret void\n}\n" +
		"!0 = !{i32 64, i32 2, i32 1}\n"
}

func explain(t testing.TB, text string, o engine.Options) *engine.Kernel {
	t.Helper()
	report, err := engine.Explain([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return report.Kernels[0]
}

// hiddenValues lists the determined values in offset order, with "|" before each field that starts a triple.
func hiddenValues(k *engine.Kernel) string {
	var out []string
	for _, field := range k.OfKind(layout.Hidden) {
		if field.Value == nil {
			continue
		}
		if !strings.HasSuffix(field.Name, "_y") && !strings.HasSuffix(field.Name, "_z") {
			out = append(out, strings.TrimSuffix(field.Name, "_x"))
		}
		out = append(out, fmt.Sprint(*field.Value))
	}
	return strings.Join(out, " ")
}

func TestHiddenValues(t *testing.T) {
	const uneven = "block_count 3 3 1 group_size 256 2 1 remainder 232 0 0 global_offset 0 0 0 grid_dims 2"
	for _, c := range []struct {
		options engine.Options
		want    string
	}{
		{engine.Options{Grid: "1000,6", Group: "256,2"}, uneven},
		{engine.Options{Grid: "1000x6", Group: "dim3(0x100, 2)"}, uneven},
		{engine.Options{Grid: "1000 × 6", Group: "256 2"}, uneven},
		{engine.Options{Grid: "4", Group: "256", GridUnit: "blocks", DynamicLDS: "0"},
			"block_count 4 1 1 group_size 256 1 1 remainder 0 0 0 global_offset 0 0 0 grid_dims 3 dynamic_lds_size 0"},
		{engine.Options{Grid: "100,1,1", Group: "256", Values: "global_offset_y=7"},
			"block_count 0 1 1 group_size 256 1 1 remainder 100 0 0 global_offset 0 7 0 grid_dims 3"},
		{engine.Options{Grid: "4294967295", Group: "1"}, "block_count 4294967295 1 1 group_size 1 1 1 remainder 0 0 0 global_offset 0 0 0 grid_dims 1"},
		{engine.Options{Grid: "1000"}, "global_offset 0 0 0 grid_dims 1"},
		{engine.Options{Group: "64"}, "group_size 64 1 1 global_offset 0 0 0"},
		{engine.Options{Grid: "1000", Group: "256", CodeObject: 4}, "global_offset 0 0 0"},
		{engine.Options{GridUnit: "blocks"}, ""},
	} {
		if got := hiddenValues(explain(t, kernelWith(""), c.options)); got != c.want {
			t.Errorf("%+v:\n got %s\nwant %s", c.options, got, c.want)
		}
	}
}

func TestArgumentValuesFillTheRegisters(t *testing.T) {
	for _, values := range []string{"out=0x7f1200001000 stride=-2 gain=0.5 shape.1=9", "%out = 0x7f1200001000; arg2=-2, 0.5\nshape.1=9"} {
		launch := explain(t, kernelWith(""), engine.Options{Values: values}).Launch
		got := fmt.Sprint(launch.Registers)
		if want := "[{2 0x00001000} {3 0x00007f12} {4 0xfffe????} {5 0x3f000000}]"; got != want {
			t.Errorf("%q: got %s, want %s", values, got, want)
		}
		if last := launch.Cells[len(launch.Cells)-1]; last.Label != "shape.1" || last.Offset != 24 || last.Hex != "09 00 00 00 00 00 00 00" {
			t.Errorf("%q: got %+v", values, last)
		}
	}
}

func TestImpossibleLaunchIsExplained(t *testing.T) {
	for _, c := range []struct {
		attributes string
		options    engine.Options
		want       string
	}{
		{"", engine.Options{Grid: "0", Group: "64"}, "grid size in x is 0"},
		{"", engine.Options{Grid: "64", Group: "32,33"}, "more than 1024 work-items"},
		{"", engine.Options{Grid: "64", Group: "4194304,4194304,1048576"}, "more than 1024 work-items"},
		{"", engine.Options{Grid: "4294967296", Group: "64"}, "32 bits"},
		{"", engine.Options{Grid: "1,16777216", Group: "1,256", GridUnit: "blocks"}, "4294967296 work-items in y"},
		{"", engine.Options{Grid: "1,2,3,4"}, "4 dimensions"},
		{"", engine.Options{Grid: "-5"}, `cannot be "-5"`},
		{"", engine.Options{Grid: "5", GridUnit: "warps"}, "grid-unit"},
		{`"amdgpu-flat-work-group-size"="1,256"`, engine.Options{Grid: "512", Group: "256,2"}, "512 work-items, and the kernel was compiled for at most 256"},
		{"!reqd_work_group_size !0", engine.Options{Grid: "512", Group: "64"}, "reqd_work_group_size is 64,2,1"},
		{"", engine.Options{Values: "mode=256"}, "outside the range -128 to 255"},
		{"", engine.Options{Values: "mod=1"}, `no argument named "mod"`},
		{"", engine.Options{Values: "mode=1 mode=2"}, "two values"},
		{"", engine.Options{Values: "mode="}, "no value"},
		{"", engine.Options{Values: "shape=1"}, "its members"},
		{"", engine.Options{Values: "lds=1 2"}, "no argument is left"},
		{"", engine.Options{Grid: "1", Group: "1", Values: "grid_dims=2"}, "follows from"},
	} {
		text := []byte(kernelWith(c.attributes))
		if _, err := engine.Explain(text, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.want)
		}
		// The page keeps its map.
		d, err := engine.Open(text, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if k, err := d.Kernel(0); err != nil || k.LaunchError == nil || hiddenValues(k) != "" {
			t.Errorf("%+v: the kernel alone gave %v", c.options, err)
		}
	}
}

func TestCompiledKernelKeepsItsLimits(t *testing.T) {
	object := toolchain.Run(t, []byte(kernelWith(`"amdgpu-flat-work-group-size"="128,128" !reqd_work_group_size !0`)),
		"llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj")
	if _, err := engine.Explain(object, engine.Options{Grid: "512", Group: "128"}); err == nil || diag.From(err).Code != "impossible_launch" {
		t.Errorf("got %v", err)
	}
	want := "block_count 15 3 1 group_size 64 2 1 remainder 40 0 0 global_offset 0 0 0 grid_dims 2"
	if got := hiddenValues(explain(t, string(object), engine.Options{Grid: "1000,6"})); got != want {
		t.Errorf("with the required size: got %s", got)
	}
}

func TestBrokenAssumptionsAreWarnedOf(t *testing.T) {
	text := kernelWith(`"uniform-work-group-size"="true" "amdgpu-max-num-workgroups"="3,1,1" "amdgpu-flat-work-group-size"="512,1024"`)
	launch := explain(t, text, engine.Options{Grid: "1000", Group: "256"}).Launch
	got := fmt.Sprint(launch.Notes, launch.Axes)
	for _, want := range []string{"at least 512", "whole groups only", "at most 3 groups in x", "4 groups: 3 whole of 256, and a partial last one of 232"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from %s", want, got)
		}
	}
}

func FuzzLaunch(f *testing.F) {
	f.Add("1000,6", "256x2", "blocks", "64", `out=0x10 "mode"=1, 2 0.5f shape.0=3 v=[1,2]`)
	f.Fuzz(func(t *testing.T, grid, group, unit, lds, values string) {
		report, err := engine.Explain([]byte(kernelWith("")), engine.Options{Grid: grid, Group: group, GridUnit: unit, DynamicLDS: lds, Values: values})
		if err != nil || report.Kernels[0].Launch == nil {
			return
		}
		for _, a := range report.Kernels[0].Launch.Axes {
			if a.WholeGroups*a.GroupSize+a.Remainder != a.Items {
				t.Errorf("%+v does not add up", a)
			}
		}
	})
}
