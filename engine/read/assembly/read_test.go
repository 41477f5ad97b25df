package assembly_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/stated/statedtest"
	"kernmap/internal/toolchain"
)

const (
	header = `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_code_object_version 5
.text
k: s_endpgm
.rodata
.p2align 6
`
	pointer = ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
	// metadata is written as people write it: flow style, tabs and the assembler's comments.
	metadata = `.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k ; the kernel's name
    .symbol: 'k.kd'
    .kernarg_segment_size: 0x18 // in bytes
    .kernarg_segment_align : 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 16
    .vgpr_count: 4
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [64, 1, 1]
    .args:
    	- {.name: mode, .size: 2, .offset: 0,  .value_kind: by_value, .value_type: u16}
    	- {.name: out,	.size: 8, .offset: 8,  .value_kind: global_buffer, .is_const: false}
    	- {.name: "a;b", .size: 4, .offset: 16, .value_kind: by_value}
...
.end_amdgpu_metadata
`
)

func descriptor(directives string) string {
	return ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 16\n.amdhsa_accum_offset 4\n" +
		directives + ".end_amdhsa_kernel\n"
}

// preloading is a whole file in which the symbol n decides the preload length.
func preloading(before string) string {
	return header + before + "\n" + descriptor(pointer+".amdhsa_user_sgpr_kernarg_preload_length n\n") + metadata
}

func read(t *testing.T, text, definitions string) []*layout.Layout {
	t.Helper()
	file, err := assembly.Read(paste.Clean(text), definitions)
	if err != nil {
		t.Fatal(err)
	}
	var layouts []*layout.Layout
	for _, k := range file.Kernels {
		layouts = append(layouts, statedtest.Check(t, k))
	}
	return layouts
}

// assemblable holds texts that llvm-mc takes, by what they exercise.
var assemblable = map[string]string{
	"defaults": header + descriptor("") + metadata,
	"every register": header + descriptor(pointer+`.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 1
		.amdhsa_user_sgpr_dispatch_id 1
		.amdhsa_user_sgpr_private_segment_size 1
		.amdhsa_user_sgpr_count 15
		.amdhsa_system_sgpr_workgroup_id_x 0
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_sgpr_workgroup_info 1
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_enable_private_segment 1
		`) + metadata,
	"preload offset": header + descriptor(pointer+
		".amdhsa_user_sgpr_kernarg_preload_length 3\n.amdhsa_user_sgpr_kernarg_preload_offset 2\n") + metadata,
	"later symbol": header + descriptor(".amdhsa_system_sgpr_workgroup_id_y (k.stack>0)&1\n") +
		".set k.stack, 16+max(f.stack, or(0, 4))\n.set f.stack, 8\n" + metadata,
	"reassigned":   preloading(".set n, 1\n.equ a, n\nn = a + 2") + ".set n, 5\n",
	"precedence":   preloading("n = 1 + 2 & 4 | 1 << 1"),
	"comparisons":  preloading("n = -(1 < 2) - (2 <= 2) - (3 != 3) - (1 <> 2) - (2 >= 3) - (3 > 2) - (1 == 1) + (2 && 0)"),
	"literals":     preloading("n = 0x10 - 010 - 0b11 + !5 + ~0 + 7 % 4 - 7 / 2 + (-1 >> 63)"),
	"comments":     preloading("n = 2 ; n = 3\n/* n = 4\nn = 5 */\n// n = 6\n# n = 7 /*"),
	"capitals":     preloading(".SET n, 1\n.IF 0\n.set n, 2\n.ELSE\nn = n+2\n.ENDIF\n.macro .STEP\nn = n+1\n.endm\n.STEP"),
	"generation":   preloading("n = 0\n.if .amdgcn.gfx_generation_number == 9\nn = .amdgcn.gfx_generation_minor - .amdgcn.gfx_generation_stepping\n.endif"),
	"after label":  preloading("here: .set n, 3"),
	"conditionals": preloading("a = 2\n.if a == 1\nn = 1\n.elseif a == 2\n.ifdef a\nn = 2\n.endif\n.else\n.if 1\nn = 3\n.endif\n.endif"),
	"sign tests":   preloading("n = 0\n.ifgt 1\nn = n+1\n.endif\n.ifle 1\nn = n+2\n.endif\n.ifeq 0\nn = n+4\n.endif\n.iflt 0\nn = 0\n.endif"),
	"loops":        preloading("n = 0\n.rept 2\nn = n+1\n.endr\n.irp x, 1, 2\nn = n+\\x\n.endr\n.irpc x, 01\nn = n+\\x\n.endr"),
	"macro arguments": preloading(".macro add to, a=1 b=2\n\\to = \\to + \\a * \\b\n.endm\n" +
		"n = 0\nadd n\nadd n b=1\nadd n, 1 + 0, (1 + 1)"),
	"recursion": preloading(".macro count first, rest:vararg\n.ifb \\first\n.exitm\n.endif\nn = n+1\ncount \\rest\n.endm\n" +
		"n = 0\ncount a, b, c"),
	"text tests": preloading(".macro pick kind\n.ifc \\kind, wide\nn = 4\n.else\nn = 1\n.endif\n.endm\npick wide"),
	"metadata in a macro": header + descriptor(pointer) + ".macro describe name, bytes\n" +
		strings.NewReplacer("0x18", `\bytes`, "'k.kd'", `\name\().kd`).Replace(metadata) +
		".endm\n.altmacro\ntotal = 8\ndescribe k, %total*4\n",
	"or not and wide shifts": preloading("n = (0 ! ~2) + (1 << 64)"),
	"comment over lines":     preloading("n = 1 /* and\nthen */ + 2\n/* not\nthis */ n = n + 1"),
	"test after a label":     preloading("n = 1\nhere: .if 0\nn = 2\n.endif"),
	"macro named as a test":  preloading("n = 1\n.macro .ifwide\nn = 2\n.endm\n.ifwide"),
	"commas in strings":      preloading("n = 1\n.ifc \"a,b\", \"a,b\"\nn = 2\n.endif\n.ifnes \"a,b\", \"a,b\"\nn = 3\n.endif"),
	"purged macro":           preloading("n = 1\n.macro s_nop a\nn = 2\n.endm\n.purgem s_nop\ns_nop 0"),
	"other macro syntax":     preloading(".altmacro\n.macro both sum, digit\nn = sum + digit&1\n.endm\nboth <max(1, 2)>, 1"),
	"end":                    preloading("n = 1") + ".end\n.amdhsa_kernel other\n",
}

func TestTextGivesWhatTheAssemblerMakesOfIt(t *testing.T) {
	for name, text := range assemblable {
		t.Run(name, func(t *testing.T) {
			got := read(t, text, "")
			object := toolchain.Run(t, []byte(text), "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj")
			file, err := codeobject.Open(bytes.NewReader(object), int64(len(object)))
			if err != nil {
				t.Fatal(err)
			}
			want, err := file.Kernel(0)
			if err != nil || len(got) != 1 {
				t.Fatal(err, len(got))
			}
			statedtest.Same(t, got[0], want.Layout(""))
		})
	}
}

func TestPreloadOffsetShiftsTheWindow(t *testing.T) {
	fields, registers := statedtest.Describe(read(t, assemblable["preload offset"], "")[0])
	if want := "mode@0+2 padding@2+6 out@8+8=s[2:3] a;b@16+4=s4 padding@20+4"; fields != want {
		t.Errorf("got %s, want %s", fields, want)
	}
	if want := "kernarg_segment_ptr=s[0:1] workgroup_id_x=s5 workitem_id_x=v0[9:0]"; registers != want {
		t.Errorf("got %s, want %s", registers, want)
	}
}

func TestPastedFormsGiveTheSame(t *testing.T) {
	text := preloading("n = 4")
	want := read(t, text, "")[0]
	prefixed := func(prefix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+prefix)
	}
	for _, form := range []string{prefixed("> "), prefixed("+"), prefixed("    "), "Look:\n```asm\n" + text + "```\nWhy?"} {
		statedtest.Same(t, read(t, form, "")[0], want)
	}
}

var undecided = []struct {
	name, text string
	topic      layout.Topic
	cause      string
}{
	{"unknown symbol", preloading(`.include "sizes.inc"` + "\nn = DWORDS + 1"), layout.TopicRegisters, "depends on DWORDS"},
	{"default under ifndef", preloading(".ifndef n\nn = 2\n.endif"), layout.TopicRegisters, "depends on n"},
	{"conditional symbol", preloading("n = 1\n.if WIDE\nn = 2\n.endif"), layout.TopicRegisters, "depends on WIDE"},
	{"arm after an undecided one", preloading(".if WIDE\n.elseif 1\nn = 2\n.endif"), layout.TopicRegisters, "depends on WIDE"},
	{"preprocessor", preloading("n = 1\n#ifdef WIDE\nn = 2\n#endif"), layout.TopicRegisters, "depends on WIDE"},
	{"loop count", preloading("n = 0\n.rept TIMES\nn = n + 1\n.endr"), layout.TopicRegisters, "depends on TIMES"},
	{"early exit", preloading(".macro m\n.if STOP\n.exitm\n.endif\nn = 2\n.endm\nn = 1\nm"), layout.TopicRegisters, "depends on STOP"},
	{"recursion", preloading(".macro log2\n.if (1 << n) < SIZE\nn = n + 1\nlog2\n.endif\n.endm\nn = 0\nlog2"), layout.TopicRegisters, "depends on SIZE"},
	{"cycle", preloading("n = m\nm = n"), layout.TopicRegisters, "depends on m"},
	{"macro in the block", header + descriptor("USER_SGPRS\n") + metadata, layout.TopicRegisters, "depends on USER_SGPRS"},
	{"placeholder", header + descriptor(".amdhsa_user_sgpr_count {{count}}\n"), "system_registers", "depends on \"{{count}}\""},
	{"two descriptors", header + ".if A\n" + descriptor(pointer) + ".else\n" + descriptor("") + ".endif\n", layout.TopicRegisters, "depends on A"},
	{"two argument lists", ".if A\n" + metadata + ".else\n" + strings.Replace(metadata, "16,", "20,", 1) + ".endif\n", layout.TopicArguments, "depends on A"},
	{"gap in a diff", "@@ -7,2 +7,3 @@\n .amdhsa_kernel k\n+" + pointer + "@@ -40,2 +41,2 @@\n .end_amdhsa_kernel\n", layout.TopicRegisters, "leaves out"},
	{"disassembly", header + "0000000000000040 <k.kd>:\n" + descriptor(pointer), "system_registers", "leaves out .amdhsa_user_sgpr_count"},
	{"no descriptor", header + metadata, layout.TopicRegisters, ".amdhsa_kernel"},
	{"no metadata", header + descriptor(pointer), layout.TopicArguments, ".amdgpu_metadata"},
	{"no target", descriptor(pointer) + metadata, "system_registers", "names no GPU"},
	{"newer GPU", strings.Replace(preloading("n = 1"), "gfx942", "gfx9999", 1), "system_registers", "does not know gfx9999"},
	{"unknown offset", strings.Replace(metadata, ".offset: 8", ".offset: OUT", 1), layout.TopicArguments, "out's .offset depends on OUT"},
	{"unknown segment size", strings.Replace(metadata, "0x18", "${BYTES}", 1), layout.TopicHidden, "depends on \"${BYTES}\""},
}

func TestWhatTheTextDoesNotDecideIsUndetermined(t *testing.T) {
	for _, c := range undecided {
		t.Run(c.name, func(t *testing.T) {
			layouts := read(t, c.text, "")
			doubt, _ := layouts[0].Doubt(c.topic)
			if len(layouts) != 1 || doubt.Certainty != layout.Undetermined || !strings.Contains(doubt.Cause, c.cause) {
				t.Errorf("%d kernels, with doubts %+v; want %q", len(layouts), layouts[0].Doubts, c.cause)
			}
		})
	}
}

func TestBytesOfAnUnplacedArgumentAreNotPadding(t *testing.T) {
	fields, _ := statedtest.Describe(read(t, strings.Replace(metadata, ".offset: 8", ".offset: OUT", 1), "")[0])
	if want := "mode@0+2 unknown@2+14 a;b@16+4 unknown@20+4"; fields != want {
		t.Errorf("got %s, want %s", fields, want)
	}
}

func TestDefinitionsDecide(t *testing.T) {
	for definitions, before := range map[string]string{
		"WIDE DWORDS=4": "n = 1\n.if WIDE\nn = DWORDS\n.endif",
		"-Un":           ".ifndef n\nn = 4\n.endif",
		"-DWIDE -UWIDE": "n = 4\n#ifdef WIDE\nn = 1\n#endif",
	} {
		if l := read(t, preloading(before), definitions)[0]; l.Preload.Length != 4 || len(l.Doubts) > 0 {
			t.Errorf("%s: got length %d and doubts %v", definitions, l.Preload.Length, l.Doubts)
		}
	}
}

func TestAnIncludeIsNamedWhereItCouldMatter(t *testing.T) {
	const include = ".include \"a.inc\"\n"
	for text, notes := range map[string]int{
		include + assemblable["defaults"]: 0, preloading("n = 2\n" + include): 1, include + descriptor(pointer): 1,
	} {
		if file, err := assembly.Read(text, ""); err != nil || len(file.Notes) != notes {
			t.Errorf("got %v and %v, want %d notes for:\n%s", file, err, notes, text)
		}
	}
}

func TestMetadataAlone(t *testing.T) {
	const arguments = "      - .offset: 0\n        .size: 4\n        .value_kind: by_value\n"
	const kernel = "  - .args:\n" + arguments + "    .kernarg_segment_size: 4\n    .name: k\n"
	const whole = "amdhsa.kernels:\n" + kernel + "amdhsa.target: amdgcn-amd-amdhsa--gfx90a:xnack+\n"
	const notes = "Displaying notes found in: .note\n  AMDGPU 0x4e5\tNT_AMDGPU_METADATA\n    AMDGPU Metadata:\n        ---\n" + whole + "...\n"
	for text, want := range map[string]string{
		whole:                         "k gfx90a",
		whole + "Why is that?\n":      "k gfx90a",
		notes:                         "k gfx90a",
		notes + "File: b.o\n" + notes: "k gfx90a k gfx90a",
		strings.TrimPrefix(whole, "amdhsa.kernels:\n"): "k gfx90a",
		strings.Replace(kernel, "-", " ", 1):           "k ",
		arguments:                                      "(unnamed) ",
	} {
		var got []string
		for _, l := range read(t, text, "") {
			got = append(got, l.Name, l.Target.CPU)
			if fields, _ := statedtest.Describe(l); fields != "arg0@0+4" || l.HasRegisters {
				t.Errorf("got %s from:\n%s", fields, text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q from:\n%s", got, want, text)
		}
	}
}

func TestJoinedFilesKeepTheirOwnTargets(t *testing.T) {
	var got []string
	for _, l := range read(t, preloading("n = 1")+strings.Replace(preloading("n = 2"), "gfx942", "gfx950", 1), "") {
		got = append(got, fmt.Sprint(l.Target.CPU, " ", l.Preload.Length, " ", len(l.Doubts)))
	}
	if want := []string{"gfx942 1 0", "gfx950 2 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

var refused = []struct {
	text string
	code diag.Code
	line int
}{
	{"\n.amdhsa_kernel k\n" + pointer, "cut_short", 2},
	{metadata[:200], "cut_short", 1},
	{pointer + ".end_amdhsa_kernel\n", "cut_short", 1},
	{".macro m\n", "cut_short", 1},
	{strings.Replace(metadata, "    .args:", " ...\n    .args:", 1), "cut_short", 16},
	{descriptor(pointer + pointer), "bad_descriptor", 6},
	{descriptor(".amdhsa_user_sgpr_queue_ptr 2\n"), "bad_descriptor", 5},
	{descriptor(".amdhsa_user_sgpr_kernarg_ptr 1\n"), "unknown_directive", 5},
	{strings.Replace(metadata, "    .symbol", "  .symbol", 1), "bad_metadata", 6},
	{strings.Replace(metadata, ".offset: 8", ".offset: -8", 1), "bad_metadata", 18},
	{strings.Replace(metadata, ".offset: 8", ".size: 8", 1), "bad_metadata", 18},
	{strings.Replace(metadata, "0x18", "0x100000000", 1), diag.TooLarge, 7},
	{strings.Replace(metadata, "    .args:", "#if A\n    .args:\n#endif", 1), "undecided_metadata", 17},
	{"amdhsa.kernels:\n- &k {.name: k}\n- *k\n", "bad_metadata", 3},
	{".text\n.hsa_code_object_version 2,1\n.amd_kernel_code_t\n", "code_object_v2", 2},
	{"s_endpgm\n.amdgpu_pal_metadata\n---\namdpal.pipelines:\n  - .hardware_stages:\n      .cs: {}\n...\n", "not_amdhsa", 2},
	{"Kernels:\n  - Name: k\n    SymbolName: 'k@kd'\n", "code_object_v2", 3},
	{"s_endpgm\n", "no_kernel", 0},
	{"\n.macro kernel\n" + descriptor("") + ".endm\n", "no_kernel", 2},
	{".include \"kernel.inc\"\n", "no_kernel", 1},
	{".rept 100000\n" + descriptor("") + ".endr\n", diag.TooLarge, 2},
	{"amdhsa.kernels: [" + strings.Repeat("{},", 10000) + "]", diag.TooLarge, 1},
	{"amdhsa.printf: [" + strings.Repeat("1,", 200000) + "]", diag.TooLarge, 1},
	{strings.Repeat(".if A\n", 2000), diag.TooLarge, 1001},
	{".macro m\nm\n.endm\nm\n", diag.TooLarge, 2},
	{".macro m a\nm \\a\\a\n.endm\nm x\n", diag.TooLarge, 2},
	{"n = 0\n.rept 1000000000\nn = n + 1\n.endr\n", diag.TooLarge, 2},
}

func TestBadInputNamesItsLine(t *testing.T) {
	for _, c := range refused {
		_, err := assembly.Read(c.text, "")
		if err == nil {
			t.Errorf("no error for:\n%s", c.text)
		} else if got := diag.From(err); got.Code != c.code || got.Line != c.line {
			t.Errorf("got %s (%v), want %s on line %d for:\n%s", got.Code, got, c.code, c.line, c.text)
		}
	}
}

func TestVastLoopOfInstructionsIsReadOnce(t *testing.T) {
	if l := read(t, preloading("n = 2\n.rept 1 << 60\ns_nop 0\n.endr"), "")[0]; l.Preload.Length != 2 {
		t.Errorf("got length %d", l.Preload.Length)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range assemblable {
		f.Add(text)
	}
	for _, c := range undecided {
		f.Add(c.text)
	}
	for _, c := range refused {
		if c.code != diag.TooLarge {
			f.Add(c.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		text, _ = paste.Decode([]byte(text))
		file, err := assembly.Read(paste.Clean(text), "")
		if err != nil {
			if fault := diag.From(err); fault.Line == 0 && fault.Code != "no_kernel" {
				t.Fatalf("an error without a line: %v", err)
			}
			return
		}
		for _, k := range file.Kernels {
			statedtest.Check(t, k)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	code := strings.Repeat("\tv_fma_f32 v1, v2, v3, v4 ; multiply and add\n\ts_load_dwordx2 s[4:5], s[0:1], 0x10\n", 3000)
	for name, text := range map[string]string{
		"small": preloading("n = 4"), "code": preloading("n = 4\n" + code), "kernels": strings.Repeat(preloading("n = 4"), 300),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := assembly.Read(text, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
