package engine_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

// slotted has out at 0, gain at 16 and rows at 32 in slots of 16 bytes, and four bytes at 48 that nothing describes.
// Its code starts on line 3.
func slotted(code, directives string) string {
	return `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
k:
` + code + `
.rodata
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 32
  .amdhsa_accum_offset 4
` + directives + `
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
- {.name: k, .symbol: k.kd, .kernarg_segment_size: 64, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
   .wavefront_size: 64, .sgpr_count: 32, .vgpr_count: 4, .max_flat_workgroup_size: 64, .args: [
  {.name: out, .offset: 0, .size: 8, .value_kind: global_buffer}, {.name: pad, .offset: 8, .size: 8, .value_kind: by_value},
  {.name: gain, .offset: 16, .size: 4, .value_kind: by_value}, {.name: _p1, .offset: 20, .size: 12, .value_kind: by_value},
  {.name: rows, .offset: 32, .size: 4, .value_kind: by_value}]}
.end_amdgpu_metadata
`
}

func explainText(t *testing.T, text string) *engine.Kernel {
	t.Helper()
	return firstCompiled(t)(engine.Open([]byte(text), engine.Options{}))
}

func describeCode(l *layout.Layout) string {
	if l.Code == nil {
		return "no code"
	}
	var parts []string
	for _, load := range l.Code.Loads {
		parts = append(parts, fmt.Sprintf("%s=%d@%d", load.Registers, load.Offset, load.Line))
	}
	for _, escape := range l.Code.Escapes {
		parts = append(parts, fmt.Sprintf("%s@%d", escape.Cause, escape.Line))
	}
	return strings.Join(parts, " ")
}

func TestCodeInAssemblyText(t *testing.T) {
	const preloads = ".amdhsa_user_sgpr_kernarg_preload_length 2"
	for name, c := range map[string]struct{ code, directives, want string }{
		"symbols":            {".set p, 0\n.set to, 4\ns_load_dword s[to], s[p:p + 1], 4 * 4\n.set to, to+1\ns_load_dword s[to] s[p:p+1] 32 glc\ns_endpgm", "", "s4=16@5 s5=32@7"},
		"macros":             {".macro arg to, at\ns_load_dword s\\to, s[0:1], \\at\n.endm\narg 4, 16\narg 5, at=32\ns_endpgm", "", "s4=16@6 s5=32@7"},
		"loops":              {".rept 4\ns_add_u32 s0, s0, 4\n.endr\ns_load_dword s4, s[0:1], 0\ns_endpgm", "", "s4=16@6"},
		"comments and arms":  {"/* s_load_dword s4, s[0:1], 0 */\n.if 0\ns_mov_b32 s0, 0\n.endif\nS_LOAD_DWORD s4, s[0:1], 16 // gain\ns_endpgm", "", "s4=16@7"},
		"an undecided arm":   {".ifdef DEBUG\nv_mov_b32 v0, 0\n.endif\n.ifdef WIDE\ns_load_dword s4, s[0:1], 16\n.endif\ns_endpgm", "", "undecided@7"},
		"a register's alias": {"#define ARGS s[0:1]\ns_load_dword s4, ARGS, 16\ns_endpgm", "", "undecided@4"},
		"an include":         {".include \"loads.s\"\ns_endpgm", "", "unknown_instruction@3"},
		"raw words":          {".long 0xc0020100, 16\ns_endpgm", "", "unknown_instruction@3"},
		"lines left out":     {"...\ns_endpgm", "", "unknown_instruction@3"},
		"data between":       {".section .rodata\n.long 7\n.text\ns_load_dword s4, s[0:1], 16\ns_endpgm", "", "s4=16@6"},
		"no end":             {"s_trap 2\n.Lfunc_end0:\nnext: s_load_dword s4, s[0:1], 16\ns_endpgm", "", "code_ends@4"},
		"a label alone":      {"", "", "no code"},
		"prologue":           {"s_load_dwordx2 s[2:3], s[0:1], 0\ns_branch a\n.p2align 8\na: s_load_dword s4, s[0:1], 16\ns_endpgm", preloads, "s4=16@6"},
		"LLVM 19's prologue": {"s_trap 2\n.fill 63, 4, 0xbf800000\ns_load_dword s4, s[0:1], 16\ns_endpgm", preloads, "s4=16@5"},
		"prologue of nops":   {"s_load_dword s2, s[0:1], 0\n.rept 62\ns_nop 0\n.endr\ns_load_dword s4, s[0:1], 16\ns_endpgm", preloads, "s4=16@7"},
	} {
		if got := describeCode(explainText(t, slotted(c.code, c.directives)).Layout); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestReadingsAndFindings(t *testing.T) {
	const all = "s_load_dwordx8 s[8:15], s[0:1], 0\ns_load_dword s4, s[0:1], 32\nglobal_store_dword v0, v0, s[8:9]\ns_add_u32 s4, s4, s12\n"
	for name, c := range map[string]struct {
		code, directives, readings, findings string
		padding                              int
	}{
		"a wide load":          {all, "", "read loaded_unused read loaded_unused read", "", 20},
		"nothing read":         {"s_load_dword s4, s[0:1], 16\n", "", "never_read never_read loaded_unused never_read never_read", "argument_never_read:arg0 argument_never_read:arg4", 20},
		"an escape":            {"s_load_dword s4, s[0:1], s9\n", "", "unknown unknown unknown unknown unknown", "", 0},
		"padding used":         {all + "v_cmp_gt_u64 vcc, s[12:13], v[0:1]\n", "", "read loaded_unused read read read", "padding_used:arg3", 8},
		"an idle half":         {all + "v_pk_mul_f32 v[0:1], s[12:13], v[0:1] op_sel_hi:[0,1]\n", "", "read loaded_unused read read read", "", 8},
		"not described":        {all + "s_load_dword s5, s[0:1], 48\n", "", "read loaded_unused read loaded_unused read", "read_undescribed:unknown36", 20},
		"past the end":         {all + "s_load_dword s5, s[0:1], 64\n", "", "read loaded_unused read loaded_unused read", "read_past_segment:", 20},
		"widened past the end": {all + "s_load_dwordx16 s[16:31], s[0:1], 32\n", "", "read loaded_unused read loaded_unused read", "", 20},
		"preloaded": {"s_endpgm\n.p2align 8\nv_mov_b32 v0, s6\n", ".amdhsa_user_sgpr_kernarg_preload_length 5",
			"never_read never_read read never_read never_read", "preload_never_read:arg0 argument_never_read:arg4", 20},
	} {
		k := explainText(t, slotted(c.code+"s_endpgm", c.directives))
		var readings, findings []string
		for _, f := range k.OfKind(layout.Explicit) {
			readings = append(readings, string(f.Reading))
		}
		for _, finding := range k.Code.Findings {
			findings = append(findings, string(finding.Code)+":"+finding.Field)
		}
		got := fmt.Sprint(strings.Join(readings, " "), "; ", strings.Join(findings, " "), "; ", k.Summary().PaddingBytes)
		if want := fmt.Sprint(c.readings, "; ", c.findings, "; ", c.padding); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
	k := explainText(t, slotted(all+"s_endpgm", ""))
	if got := k.Field("arg2").Fetch.Text; got != "Loaded into s12 by line 3, first used on line 6." || k.Summary().Arguments != 3 {
		t.Errorf("got %q and %+v", got, k.Summary())
	}
	if c := k.Code.IfPreloaded; c.Dwords != 9 || c.Loads != 2 || len(c.Fields) != 3 {
		t.Errorf("got %+v", c)
	}
}

// compiledKernels use what the source says they do, so llc's code for them must read that.
const compiledKernels = `
declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
define amdgpu_kernel void @far(ptr addrspace(1) inreg %out, i32 %idle, i64 %gap, i32 %n, i64 %gap2, i64 %late) #0 {
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %end, label %work
work:
  call void asm sideeffect "s_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0\0As_nop 0", ""()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %size = load i16, ptr addrspace(4) %at
  store volatile i16 %size, ptr addrspace(1) %out
  %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 96
  %heap = load i64, ptr addrspace(4) %slot
  store volatile i64 %heap, ptr addrspace(1) %out
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %grid = load i32, ptr addrspace(4) %field
  store volatile i32 %grid, ptr addrspace(1) %out
  store volatile i64 %late, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
define amdgpu_kernel void @plain(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "amdgpu-no-heap-ptr" }
`

func TestCompiledCodeIsReadAlikeInEveryForm(t *testing.T) {
	for _, cpu := range []string{"gfx803", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx1250"} {
		// Short branches make llc emit long ones.
		text := toolchain.Run(t, []byte(compiledKernels), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-amdgpu-s-branch-bits=6")
		object := toolchain.Run(t, text, "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-filetype=obj")
		for _, input := range [][]byte{text, object} {
			report, err := engine.Explain(input, engine.Options{})
			if err != nil {
				t.Fatal(err)
			}
			far, plain := report.Kernels[0], report.Kernels[1]
			got := fmt.Sprint(far.Code.Escapes)
			for _, load := range far.Code.PacketLoads {
				got += fmt.Sprint(" ", load.Fields)
			}
			for _, id := range []string{"arg0", "arg3", "arg5", "group_size_x", "block_count_x"} {
				got += " " + string(far.Field(id).Reading)
			}
			for _, finding := range append(far.Code.Findings, plain.Code.Findings...) {
				if !strings.HasPrefix(finding.Field, "arg") {
					got += " " + string(finding.Code)
				}
			}
			if want := "[] [grid_size_x] read read read read never_read hidden_undeclared hidden_block_never_read"; got != want {
				t.Errorf("%s, %s:\n got %s\nwant %s", cpu, report.Kind, got, want)
			}
		}
		checkSharedCode(t, object)
	}
}

var addressKey = regexp.MustCompile(`,"address":\d+`)

// checkSharedCode holds the text that stands for a binary to the binary's answer, line for line.
func checkSharedCode(t *testing.T, object []byte) {
	t.Helper()
	d, err := engine.Open(object, engine.Options{})
	want := firstCompiled(t)(d, err)
	text, _, err := d.Shareable(0)
	if err != nil {
		t.Fatal(err)
	}
	got := explainText(t, text)
	spell := func(code layout.Code) string {
		for i := range code.Findings {
			code.Findings[i].Line, code.Findings[i].Column, code.Findings[i].Length = 0, 0, 0
		}
		data, _ := json.Marshal(code)
		return addressKey.ReplaceAllString(string(data), "")
	}
	if a, b := spell(*got.Code), spell(*want.Code); a != b {
		t.Errorf("the text gives\n%s\nbut the binary\n%s\n%s", a, b, text)
	}
	lines := strings.Split(text, "\n")
	for _, in := range want.Code.Listing {
		if !strings.Contains(lines[in.Line-1], in.Text) {
			t.Errorf("line %d is %q, not %q", in.Line, lines[in.Line-1], in.Text)
		}
	}
}

func TestLayoutOnlyKeepsPaddingButNoCode(t *testing.T) {
	text := slotted("s_load_dwordx2 s[4:5], s[0:1], 16\ns_mul_i32 s4, s5, 31337\ns_endpgm", "")
	object := toolchain.Run(t, []byte(text), "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj")
	checkSharedCode(t, object)
	for _, input := range [][]byte{[]byte(text), object} {
		d, err := engine.Open(input, engine.Options{})
		want := firstCompiled(t)(d, err)
		short, _, _ := d.LayoutOnly(0)
		got := explainText(t, short)
		if got.Code != nil || strings.Contains(short, "s_load") || !reflect.DeepEqual(got.Summary(), want.Summary()) || got.Summary().PaddingBytes != 8 {
			t.Errorf("got %+v, want %+v, from\n%s", got.Summary(), want.Summary(), short)
		}
	}
}

// largeAssembly has about 250 KB, with a loop in every 30 lines.
func largeAssembly() string {
	var code strings.Builder
	code.WriteString("s_load_dwordx8 s[8:15], s[0:1], 0\n")
	for i := range 230 {
		fmt.Fprintf(&code, ".LBB0_%d:\n%s\ts_cbranch_scc0 .LBB0_%[1]d\n", i, strings.Repeat(
			"\tbuffer_load_dword v1, v2, s[8:11], 0 offen\n\tv_fma_f32 v3, -v1, s12, v3\n\tv_pk_mul_f32 v[4:5], v[4:5], v[6:7]\n", 10))
	}
	return slotted(code.String()+"s_endpgm", "")
}

func BenchmarkCode(b *testing.B) {
	text := []byte(largeAssembly())
	object := toolchain.Run(b, text, "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj")
	for name, input := range map[string][]byte{"assembly": text, "object": object} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				if _, err := engine.Explain(input, engine.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestNoOrderTakesAwayPaddingThatTheCodeUses(t *testing.T) {
	text := slotted("s_load_dwordx2 s[4:5], s[0:1], 0x10\ns_add_u32 s6, s4, s5\ns_endpgm", "")
	unlisted := strings.Replace(text, " {.name: _p1, .offset: 20, .size: 12, .value_kind: by_value},", "", 1)
	unlisted = strings.Replace(unlisted, ".offset: 32, .size: 4,", ".offset: 32, .size: 16,", 1)
	l := explainText(t, unlisted).Layout
	if _, err := (reorder.Kernel{Layout: l}).Best(reorder.Constraints{}); err == nil || !strings.Contains(diag.From(err).Message, "the code uses") {
		t.Errorf("got %v", err)
	}
	if saving := reorder.Saving(l); saving != 0 {
		t.Errorf("an order would save %d bytes", saving)
	}
	// Only pad can go: _p1 is an entry, and so keeps its bytes.
	if saving := reorder.Saving(explainText(t, text).Layout); saving != 8 {
		t.Errorf("an order would save %d bytes, want 8", saving)
	}
}

func TestCodeDoesNotRunOnIntoAnotherSection(t *testing.T) {
	const first, second = "s_load_dword s4, s[0:1], 0\n", "s_load_dword s5, s[0:1], 16\ns_endpgm\n"
	for code, want := range map[string]string{
		first + ".section .text.other\n" + second + ".text\ns_endpgm":                                          "s4=0@3 unknown_instruction@4",
		first + ".rodata\n.pushsection .data\n.popsection\n.long 1\n.text\n.balignl 16, 0xbf800000\n" + second: "s4=0@3 s5=16@10",
	} {
		if got := describeCode(explainText(t, slotted(code, "")).Layout); got != want {
			t.Errorf("got %s, want %s for:\n%s", got, want, code)
		}
	}
}

func TestTheChosenGPUSetsTheAssemblersSymbols(t *testing.T) {
	_, text, _ := strings.Cut(slotted("s_load_dword s4, s[0:1], 4 * .amdgcn.gfx_generation_minor\ns_endpgm", ""), "\n")
	k := firstCompiled(t)(engine.Open([]byte(text), engine.Options{CPU: "gfx942"}))
	if got := describeCode(k.Layout); got != "s4=16@2" {
		t.Errorf("got %s", got)
	}
}

func TestAssemblyWithDemangledSymbols(t *testing.T) {
	const name = "void ns::k<2>(float*, int)"
	for _, suffix := range []string{" [clone .kd]", " (.kd)"} {
		text := strings.NewReplacer("\nk:", "\n"+name+":", "_kernel k", "_kernel "+name, ".name: k,", ".name: '"+name+"',", "k.kd", "'"+name+suffix+"'").
			Replace(slotted("s_load_dword s4, s[0:1], 16\ns_endpgm", ""))
		if k := explainText(t, text); describeCode(k.Layout) != "s4=16@3" || len(k.OfKind(layout.Explicit)) == 0 {
			t.Errorf("got %s, with doubts %v", describeCode(k.Layout), k.Doubts)
		}
	}
}
