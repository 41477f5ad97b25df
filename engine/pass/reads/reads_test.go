package reads_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/pass/reads"
)

// load describes a function that makes one load. The zero value is a plain function with no attributes.
type load struct {
	kernel, dispatch bool
	// attributes follow the signature, and suffix the load.
	attributes, typ, suffix string
	offset                  int
}

func required(x, y, z int) string {
	return fmt.Sprintf("!reqd_work_group_size !{i32 %d, i32 %d, i32 %d}", x, y, z)
}

func (l load) text(name string) string {
	convention, pointer := "", "implicitarg"
	if l.kernel {
		convention = "amdgpu_kernel "
	}
	if l.dispatch {
		pointer = "dispatch"
	}
	stored := strings.TrimPrefix(l.typ, "volatile ")
	return fmt.Sprintf(`define %svoid @%s(ptr addrspace(1) %%out) %s {
  %%base = call ptr addrspace(4) @llvm.amdgcn.%s.ptr()
  %%at = getelementptr inbounds i8, ptr addrspace(4) %%base, i64 %d
  %%v = load %s, ptr addrspace(4) %%at, align 1%s
  store %s %%v, ptr addrspace(1) %%out
  ret void
}
`, convention, name, l.attributes, pointer, l.offset, l.typ, l.suffix, stored)
}

// views gives the reads of each kernel and function by name.
func views(t testing.TB, text string, options engine.Options) map[string]*reads.View {
	t.Helper()
	report, err := engine.Explain([]byte(text), options)
	if err != nil || len(report.Refused) > 0 {
		t.Fatalf("%v %+v", err, report)
	}
	found := map[string]*reads.View{}
	for _, k := range report.Kernels {
		found[k.Name] = k.Reads
	}
	for _, f := range report.Functions {
		found[f.Name] = f.Reads
	}
	return found
}

func (l load) read(t *testing.T, options engine.Options) reads.Read {
	t.Helper()
	view := views(t, l.text("f"), options)["f"]
	if len(view.Reads) != 1 || view.Reads[0].Line != 4 {
		t.Fatalf("%+v: want one read on line 4, got %+v", l, view.Reads)
	}
	return view.Reads[0]
}

// The values are those of opt 24, which TestFactsMatchOpt asks again where it is installed.
func TestRangesOfHiddenLoads(t *testing.T) {
	for _, test := range []struct {
		load       load
		value      string
		status     reads.Status
		lowerBound int
	}{
		{load{offset: 64, typ: "i16"}, "[1, 4)", reads.Applies, 0},
		{load{offset: 64, typ: "i8"}, "[1, 4)", reads.Applies, 0},
		{load{offset: 64, typ: "i3"}, "[1, 4)", reads.Applies, 0},
		{load{offset: 64, typ: "i2"}, "", "", 0},
		{load{offset: 64, typ: "i1"}, "", "", 0},
		{load{offset: 64, typ: "i32"}, "", "", 0},
		{load{offset: 64, typ: "half"}, "", "", 0},
		{load{offset: 65, typ: "i8"}, "", "", 0},
		{load{offset: 64, typ: "volatile i16"}, "", "", 0},
		{load{offset: 64, typ: "i16", suffix: ", !range !{i16 2, i16 3}"}, "[2, 3)", reads.Written, 0},
		{load{offset: 64, typ: "i16", attributes: required(128, 1, 1)}, "[1, 4)", reads.Applies, 1},
		{load{offset: 64, typ: "i16", attributes: required(1, 1, 1)}, "[1, 4)", reads.Applies, 1},
		{load{offset: 64, typ: "i16", attributes: required(16, 16, 1)}, "[2, 4)", reads.Applies, 2},
		{load{offset: 64, typ: "i16", attributes: required(1, 8, 1)}, "[2, 4)", reads.Applies, 2},
		{load{offset: 64, typ: "i16", attributes: required(4, 4, 4)}, "3", reads.Applies, 3},
		{load{offset: 64, typ: "i16", attributes: required(8, 1, 8)}, "3", reads.Applies, 3},
		{load{offset: 64, typ: "i1", attributes: required(16, 16, 1)}, "", "", 0},
		{load{offset: 14, typ: "i16"}, "[1, 1025)", reads.Applies, 0},
		{load{offset: 14, typ: "half"}, "", "", 0},
		{load{offset: 22, typ: "i16"}, "[0, 1024)", reads.Applies, 0},
		{load{offset: 18, typ: "i16", suffix: ", !range !{i16 0, i16 64}"}, "[0, 64)", reads.Written, 0},
	} {
		for _, test.load.kernel = range []bool{false, true} {
			fact := test.load.read(t, engine.Options{LLVM: 24}).Fact
			if fact.Value != test.value || fact.Status != test.status || fact.LowerBound != test.lowerBound {
				t.Errorf("%+v: got %+v", test, fact)
			}
			older := test.load.read(t, engine.Options{LLVM: 22}).Fact
			if older.Value != test.value || (older.Status == reads.LaterRelease) != (test.status == reads.Applies) {
				t.Errorf("%+v: LLVM 22 gives %+v", test, older)
			}
		}
	}
}

func TestFieldsAndFlags(t *testing.T) {
	for _, test := range []struct {
		load       load
		codeObject int
		fields     string
		flags      diag.Code
	}{
		{load{offset: 12, typ: "i16"}, 5, "group_size_x", ""},
		{load{offset: 13, typ: "i8"}, 5, "group_size_x", ""},
		{load{offset: 12, typ: "i32"}, 5, "group_size_x group_size_y", reads.AcrossFields},
		{load{offset: 28, typ: "i32"}, 5, "", reads.ReservedBytes},
		{load{offset: 64, typ: "i32"}, 5, "grid_dims", reads.ReservedBytes},
		{load{offset: 72, typ: "ptr"}, 5, "printf_buffer", reads.ReservedBytes},
		{load{offset: 192, typ: "i32"}, 5, "private_base", reads.ReservedBytes},
		{load{offset: 256, typ: "i32"}, 5, "", reads.PastEnd},
		{load{offset: -4, typ: "i32"}, 5, "", reads.BeforeStart},
		{load{offset: 96, typ: "ptr"}, 5, "heap_v1", ""},
		{load{offset: 96, typ: "ptr", attributes: `"amdgpu-no-heap-ptr"`}, 5, "heap_v1", reads.SwitchedOff},
		{load{offset: 12, typ: "half", attributes: required(64, 1, 1)}, 5, "group_size_x", reads.WrongTypeFold},
		{load{offset: 24, typ: "ptr"}, 4, "hostcall_buffer", ""},
		{load{offset: 32, typ: "ptr", attributes: `"amdgpu-no-default-queue"`}, 4, "default_queue", reads.SwitchedOff},
		{load{offset: 64, typ: "i16"}, 4, "", reads.PastEnd},
		{load{dispatch: true, offset: 16, typ: "i32"}, 5, "grid_size_y", ""},
		{load{dispatch: true, offset: 8, typ: "i32"}, 5, "workgroup_size_z", reads.ReservedBytes},
		{load{dispatch: true, offset: 60, typ: "i64"}, 5, "completion_signal", reads.PastEnd},
		{load{dispatch: true, offset: 4, typ: "i16", attributes: `"amdgpu-no-dispatch-ptr"`}, 5, "workgroup_size_x", reads.SwitchedOff},
	} {
		for _, test.load.kernel = range []bool{false, true} {
			read := test.load.read(t, engine.Options{CodeObject: test.codeObject})
			var flags []string
			for _, flag := range read.Flags {
				flags = append(flags, string(flag.Code))
			}
			if strings.Join(read.Fields, " ") != test.fields || strings.Join(flags, " ") != string(test.flags) {
				t.Errorf("%+v: got fields %v and flags %v", test, read.Fields, flags)
			}
		}
	}
}

func TestShortHiddenBlockIsReadPastItsEnd(t *testing.T) {
	read := load{kernel: true, offset: 12, typ: "i16", attributes: `"amdgpu-implicitarg-num-bytes"="8"`}.read(t, engine.Options{})
	if len(read.Flags) != 1 || read.Flags[0].Code != reads.PastEnd {
		t.Errorf("flags: %v", read.Flags)
	}
}

func TestReadWithoutAHiddenBlock(t *testing.T) {
	read := load{kernel: true, offset: 4, typ: "i32", attributes: `"amdgpu-no-implicitarg-ptr"`}.read(t, engine.Options{})
	if len(read.Flags) != 2 || read.Flags[0].Code != reads.SwitchedOff || read.Flags[1].Code != reads.PastEnd || read.Source != "" {
		t.Errorf("%+v", read)
	}
}

func TestChoiceOfOffsetsNamesEachField(t *testing.T) {
	const text = `define i16 @f(i1 %whole) {
  %base = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset = select i1 %whole, i64 12, i64 18
  %at = getelementptr i8, ptr addrspace(4) %base, i64 %offset
  %v = load i16, ptr addrspace(4) %at
  ret i16 %v
}`
	read := views(t, text, engine.Options{})["f"].Reads[0]
	if !slices.Equal(read.Fields, []string{"group_size_x", "remainder_x"}) || len(read.Flags) > 0 || read.Fact.Value != "" {
		t.Errorf("%+v", read)
	}
}

func TestVariableOffsetNamesNoField(t *testing.T) {
	text := strings.Replace(load{kernel: true, typ: "i32", offset: 7}.text("f"), "i64 7", "i64 %i", 1)
	read := views(t, strings.Replace(text, "%out)", "%out, i64 %i)", 1), engine.Options{})["f"].Reads[0]
	if read.Offset != nil || len(read.Fields) > 0 || len(read.Flags) > 0 || read.Source != "s[4:5] + a variable" {
		t.Errorf("%+v", read)
	}
}

func TestFragmentSaysThatReadsMayBeMissing(t *testing.T) {
	notes := views(t, "define amdgpu_kernel void @f(i32 %n)", engine.Options{})["f"].Notes
	if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "not listed") }) {
		t.Errorf("notes: %q", notes)
	}
}
