package lookup_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

func layoutOf(t testing.TB, text string, o engine.Options) *layout.Layout {
	t.Helper()
	report, err := engine.Explain([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	return report.Kernels[0].Layout
}

// On gfx942 the dispatch pointer is s[0:1], the kernarg pointer s[2:3], and the hidden block starts at 40.
const sample = `define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %mode, i16 inreg %s0, i64 inreg %n.val, { i8, i32 } %shape, i32 %0)
    "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-heap-ptr" {
  ret void
}`

func TestQueries(t *testing.T) {
	l := layoutOf(t, sample, engine.Options{})
	for _, c := range []struct{ query, fields, summary string }{
		{"0x1c", "arg4", "Offset 28 (0x1c) is shape.1."},
		{" 0X34\n", "group_size_x", "Offset 52 (0x34, hidden +12) is group_size_x."},
		{"4", "arg0", "is byte 4 of out."},
		{"13", "padding12", "is padding."},
		{"+64", "grid_dims", "Offset 104"},
		{"+ 0x40", "grid_dims", "hidden +64"},
		{"s[2:3] + 0x8", "arg1", "is mode."},
		{"s6", "arg1 padding9 arg2", "s6 holds mode (s6[7:0]), padding and s0 (s6[31:16])."},
		{"s6[31:16]", "arg2", "s0"},
		{"S[4:5]", "arg0", "At entry s[4:5] holds out."},
		{"s[3:4]", "arg0", "holds kernarg_segment_ptr (s[2:3]) and out (s[4:5])."},
		{"s10", "", "holds workgroup_id_x."},
		{"v0", "", "workitem_id_y (v0[19:10])"},
		{"s0", "", "dispatch_ptr"},
		{"%s0", "arg2", "s0 is at offset 10 (0xa), and in s6[31:16] at entry."},
		{"%0", "arg5", "offset 32"},
		{"`n.val`", "arg3", "offset 16"},
		{"shape.1", "arg4", "offset 28"},
		{"hidden_grid_dims", "grid_dims", "hidden +64"},
		{"REMAINDER", "remainder_x remainder_y remainder_z", "3 names match"},
		{"heap_v1", "reserved136", "does not get"},
		{"dispatch_ptr", "", "dispatch_ptr is in s[0:1]"},
		{"s_load_dwordx4 s[8:11], s[2:3], 0x10", "arg3 arg4", "n.val (s[8:9]), shape.0 (s10[7:0]), padding in shape and shape.1 (s11)."},
		{"=> 0x7ff0 <k+8>:\ts_load_b32 s0, s[2:3], null offset:0x4 glc", "arg0", "part of out (s0)"},
		{"+\ts_load_b64 vcc, s[2:3], null // 000000001600: F4040000", "arg0", "from offset 0 (0x0): out."},
		{"s_load_dwordx2 s[s_out:s_out+1], s[2:3], 0x0", "arg0", "from offset 0 (0x0): out."},
		{"s_load_u16 s0, s[2:3], 54 ; y", "group_size_y", "(s0[15:0])"},
	} {
		result, err := lookup.Find(l, c.query)
		if err != nil {
			t.Errorf("%q: %v", c.query, err)
		} else if strings.Join(result.Fields(), " ") != c.fields || !strings.Contains(result.Summary, c.summary) {
			t.Errorf("%q: got %v, %q", c.query, result.Fields(), result.Summary)
		}
	}
}

func TestQueriesWithoutAnAnswer(t *testing.T) {
	l := layoutOf(t, sample, engine.Options{})
	for query, want := range map[string]string{
		"":                                      "empty",
		"296":                                   "past the end of the segment",
		"+256":                                  "past the end of the hidden block",
		"s40":                                   "puts nothing in s40",
		"pitch":                                 `named "pitch"`,
		"s_load_dword s4, s[0:1], 0x4":          "the kernarg pointer arrives in s[2:3]. At entry s[0:1] holds dispatch_ptr",
		"s_load_dword s4, s[4:5], 0x4":          "holds out",
		"s_load_dword s4, s[2:3], s7 offset:16": "comes from s7",
		"s_load_dword s4, s[2:3], -0x4":         "negative",
		"s_load_dwordx5 s4, s[2:3], 0":          "no scalar load",
	} {
		if _, err := lookup.Find(l, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", query, err, want)
		}
	}
}

// The kernel reads one argument, so whatever llc loads through the kernarg pointer must be that one.
func TestLoadsOfEveryGeneration(t *testing.T) {
	const text = `define amdgpu_kernel void @k(i64 %a, [5 x i32] %b, i64 %read, i32 %c) {
  call void asm sideeffect "", "s"(i64 %read)
  ret void
}`
	loads := regexp.MustCompile(`(?m)^.*s_load_.*$`)
	for _, cpu := range []string{"gfx600", "gfx700", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"} {
		flags := []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + cpu}
		listings := [][]byte{toolchain.Run(t, []byte(text), "llc-22", flags...)}
		object := toolchain.Run(t, []byte(text), "llc-22", append(flags, "-filetype=obj")...)
		if cpu != "gfx600" && cpu != "gfx700" { // LLVM cannot disassemble those
			listings = append(listings, toolchain.Run(t, object, "llvm-objdump-22", "-d", "-"))
		}
		for _, l := range []*layout.Layout{layoutOf(t, text, engine.Options{CPU: cpu}), layoutOf(t, string(object), engine.Options{})} {
			for _, listing := range listings {
				line := string(loads.Find(listing))
				if result, err := lookup.Find(l, line); err != nil || !slices.Equal(result.Fields(), []string{"arg2"}) {
					t.Errorf("%s: %q gave %+v, %v", cpu, line, result, err)
				}
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"0x1c", "+64", "s[4:5]", "s6[31:16]", "shape.1", "s[2:3]+8", "s_load_dwordx4 s[4:7], s[2:3], null offset:0x10"} {
		f.Add(seed)
	}
	l := layoutOf(f, sample, engine.Options{})
	f.Fuzz(func(t *testing.T, query string) {
		result, err := lookup.Find(l, query)
		if err != nil {
			return
		}
		if result.Summary == "" || slices.ContainsFunc(result.Fields(), func(id string) bool { return l.Field(id) == nil }) {
			t.Errorf("got %+v", result)
		}
	})
}
