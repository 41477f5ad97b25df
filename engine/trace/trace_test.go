package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
	"kernmap/engine/target"
	"kernmap/engine/trace"
)

// follow traces statements that are separated by semicolons, and numbers them from 1.
// The kernarg pointer is in s[0:1], and the dispatch pointer in s[100:101].
func follow(code string) *layout.Code {
	var b isa.Builder
	for i, statement := range strings.Split(code, ";") {
		if label, rest, ok := strings.Cut(statement, ": "); ok {
			b.Label(strings.TrimSpace(label))
			statement = rest
		}
		b.Add(statement, i+1)
	}
	var p isa.Program
	b.Program(0, &p)
	return trace.Follow(&p, trace.Entry{Kernarg: 0, Dispatch: 100}).Code()
}

func describe(code *layout.Code) string {
	var parts []string
	for _, load := range code.Loads {
		parts = append(parts, fmt.Sprintf("%s=%d+%d", load.Registers, load.Offset, load.Size))
	}
	for _, escape := range code.Escapes {
		parts = append(parts, fmt.Sprintf("%s@%d", escape.Cause, escape.Line))
	}
	return strings.Join(parts, " ")
}

type cases []struct{ name, code, want string }

func (all cases) check(t *testing.T) {
	for _, c := range all {
		code := follow(c.code + "; s_endpgm")
		if got := describe(code); got != c.want || code.Complete == strings.Contains(c.want, "@") {
			t.Errorf("%s:\n got %s, complete %v\nwant %s", c.name, got, code.Complete, c.want)
		}
	}
}

const load = "s_load_dword s9, s[0:1], 8"

func TestThePointerIsFollowed(t *testing.T) {
	cases{
		{"copy", "s_mov_b64 s[4:5], s[0:1]; s_mov_b32 s0, 0; s_load_dwordx2 s[6:7], s[4:5], 0x10", "s[6:7]=16+8"},
		{"halves", "s_mov_b32 s5, s1; s_mov_b32 s4, s0; s_load_b32 s6, s[4:5], null", "s6=0+4"},
		{"mask", "s_and_b32 s1, s1, 0xffff; " + load, "s9=8+4"},
		{"implicit pointer", "s_add_u32 s4, s0, 40; s_addc_u32 s5, s1, 0; s_load_u16 s6, s[4:5], 0xc", "s6=52+2"},
		{"wide sum", "s_add_nc_u64 s[4:5], s[0:1], 0x100; s_load_b96 s[8:10], s[4:5], -0x10", "s[8:10]=240+12"},
		{"offset in a register", "s_movk_i32 s4, 0x20; s_lshl_b32 s5, s4, 1; s_load_dword s6, s[0:1], s5 offset:4", "s6=68+4"},
		{"scaled offset", "s_mov_b32 s4, 3; s_load_b64 s[6:7], s[0:1], s4 offset:0 scale_offset", "s[6:7]=24+8"},
		{"into itself", "s_load_dwordx4 s[0:3], s[0:1], 0; s_load_dword s4, s[0:1], 0", "s[0:3]=0+16"},
		{"both arms", "s_cbranch_scc0 a; s_mov_b64 s[4:5], s[0:1]; s_branch b; a: s_mov_b64 s[4:5], s[0:1]; b: s_load_dword s6, s[4:5], 4", "s6=4+4"},
		{"after an end", "s_cbranch_scc0 a; s_mov_b32 s0, 0; s_endpgm; a: " + load, "s9=8+4"},
		{"in a loop", "a: " + load + "; s_cbranch_scc0 a", "s9=8+4"},
		{"backwards", "s_branch b; a: " + load + "; s_endpgm; b: s_branch a", "s9=8+4"},
		{"numbered labels", "s_branch 1f; 1: s_branch 1f; s_mov_b32 s0, 0; 1: " + load, "s9=8+4"},
		{"long branch", "s_getpc_b64 s[4:5]; here: s_add_u32 s4, s4, (a-here)&4294967295; s_addc_u32 s5, s5, (a-here)>>32; s_setpc_b64 s[4:5]; a: " + load, "s9=8+4"},
		{"lanes", "v_writelane_b32 v9, s0, 3; v_writelane_b32 v9, s1, 4; s_mov_b64 s[0:1], 0; v_writelane_b32 v9, s0, 5; s_mov_b64 exec, s[2:3];" +
			"v_readlane_b32 s4, v9, 3; v_readlane_b32 s5, v9, 4; s_load_dword s6, s[4:5], 8", "s6=8+4"},
		{"global", "v_mov_b32 v1, 0; s_and_saveexec_b64 s[4:5], vcc; global_load_ushort v2, v1, s[0:1] offset:18", "v2=18+2"},
		{"flat", "v_mov_b32 v0, s0; v_mov_b32 v1, s1; v_add_u32 v0, vcc, 8, v0; v_addc_u32 v1, vcc, 0, v1, vcc; flat_load_dwordx2 v[0:1], v[0:1]", "v[0:1]=8+8"},
		{"dual", "v_mov_b32 v0, 4; v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v0; global_load_b32 v2, v1, s[0:1]", "v2=4+4"},
		{"from the packet", "s_load_dwordx4 s[4:7], s[100:101], 0x20; s_load_dword s8, s[6:7], 4", "s8=4+4"},
		{"compared only in its high half", "s_cmp_eq_u32 s1, 0; s_prefetch_data s[0:1], 0, null, 4; " + load, "s9=8+4"},
	}.check(t)
}

func TestLoadsThatOnlyLookLikeKernargLoads(t *testing.T) {
	cases{
		{"overwritten", "s_mov_b64 s[0:1], s[4:5]; " + load, ""},
		{"overwritten by a load", "s_load_dwordx2 s[0:1], s[4:5], 0; " + load, ""},
		{"by a carry", "v_add_co_u32 v0, s[0:1], v1, v2; " + load, ""},
		{"by gfx8's carry", "v_add_u32_e64 v0, s[0:1], v1, v2; " + load, ""},
		{"by a comparison", "v_cmp_eq_u32_e64 s[0:1], v1, v2; " + load, ""},
		{"by a wide product", "v_mad_u64_u32 v[0:1], s[0:1], v1, v2, 0; " + load, ""},
		{"by the program counter", "s_getpc_b64 s[0:1]; " + load, ""},
		{"by a saved mask", "s_and_saveexec_b64 s[0:1], vcc; " + load, ""},
		{"never reached", "s_branch a; " + load + "; a: s_nop 0", ""},
		{"after the end", "s_endpgm; " + load, ""},
		{"through the packet", "s_load_dword s9, s[100:101], 4", ""},
		{"other lanes", "v_writelane_b32 v9, s0, 0; v_writelane_b32 v9, s1, 1; v_readlane_b32 s0, v9, 2; v_readlane_b32 s1, v9, 3; " + load, ""},
		{"a lane written again", "v_writelane_b32 v9, s0, 0; v_writelane_b32 v9, s7, 0; v_readlane_b32 s0, v9, 0; " + load, ""},
		{"lanes overwritten whole", "v_writelane_b32 v9, s0, 0; v_mov_b32 v9, 0; v_readlane_b32 s0, v9, 0; " + load, ""},
		{"half overwritten", "s_mov_b32 s1, s7; " + load, "variable_offset@2"},
		{"halves of two pointers", "s_mov_b32 s1, s101; " + load, "variable_offset@2"},
		{"on one path", "s_cbranch_scc0 a; s_mov_b64 s[0:1], s[4:5]; a: " + load, "paths_differ@3"},
		{"on the first turn", "a: " + load + "; s_mov_b64 s[0:1], s[4:5]; s_cbranch_scc0 a", "paths_differ@1"},
		{"in some lanes", "v_mov_b32 v1, 0; s_and_saveexec_b64 s[4:5], vcc; v_mov_b32 v1, 8; s_mov_b64 exec, s[4:5]; global_load_dword v2, v1, s[0:1]", "variable_offset@5"},
		{"from a neighbour's lane", "v_mov_b32 v1, 0; v_mov_b32 v2, v1 row_shr:1; global_load_dword v2, v2, s[0:1]", "variable_offset@3"},
		{"in another bank", "v_mov_b32 v1, 0; s_set_vgpr_msb 1; global_load_b32 v2, v1, s[0:1]", "variable_offset@3"},
	}.check(t)
}

func TestAStrayDispatchPointerEscapesIfAnythingCanReadThroughIt(t *testing.T) {
	const store = "v_mov_b32 v0, s100; v_mov_b32 v1, s101; global_store_dwordx2 v[2:3], v[0:1], off; "
	cases{
		{"nothing else is read", store + load + "; ds_read_b32 v0, v1; s_wait_loadcnt 0", "s9=8+4"},
		{"the GOT is read", store + "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, x@gotpcrel32@lo+4; s_load_dwordx2 s[4:5], s[4:5], 0", ""},
		{"read at any distance from the code", store + "s_getpc_b64 s[4:5]; s_add_u32 s4, s4, s7; s_load_dwordx2 s[4:5], s[4:5], 0", "operand@3"},
		{"read back", store + "global_load_dwordx2 v[4:5], v[2:3], off", "operand@3"},
		{"read by a later wave", "s_load_dwordx2 s[4:5], s[6:7], 0; " + store + "s_nop 0", "operand@4"},
		{"by an atomic", store + "flat_atomic_or_x2 v[4:5], v[2:3], v[6:7] glc", "operand@3"},
		{"by a function", store + "s_mov_b64 s[100:101], 0; s_mov_b64 s[0:1], 0; v_mov_b32 v0, 0; s_swappc_b64 s[30:31], s[4:5]", "operand@3"},
		{"by a load that is never reached", store + "s_endpgm; global_load_dword v4, v[2:3], off", ""},
		{"selected", "s_cselect_b64 s[4:5], s[100:101], s[6:7]; s_load_dwordx2 s[4:5], s[4:5], 40", "operand@1"},
		{"in a buffer's descriptor", "s_mov_b64 s[4:5], s[100:101]; s_buffer_load_dwordx2 s[8:9], s[4:7], 40", "operand@2"},
	}.check(t)
}

func TestEscapes(t *testing.T) {
	cases{
		{"call", load + "; s_swappc_b64 s[30:31], s[4:5]; " + load, "s9=8+4 call@2"},
		{"kept over a call", "s_mov_b64 s[34:35], s[0:1]; s_swappc_b64 s[30:31], s[4:5]; s_load_dword s6, s[34:35], 4", "s6=4+4 call@2"},
		{"index", "s_add_u32 s4, s0, s7", "variable_offset@1"},
		{"index in the load", "s_load_dword s4, s[0:1], s7", "variable_offset@1"},
		{"work-item's index", "global_load_dword v1, v0, s[0:1]", "variable_offset@1"},
		{"stepping", "a: " + load + "; s_add_u32 s0, s0, 4; s_addc_u32 s1, s1, 0; s_cbranch_scc0 a", "paths_differ@1 paths_differ@2"},
		{"stepping offset", "s_mov_b32 s4, 0; a: s_load_dword s9, s[0:1], s4; s_addk_i32 s4, 4; s_cbranch_scc0 a", "variable_offset@2"},
		{"stored", "v_mov_b32 v0, s0; ds_write_b32 v1, v0", "operand@2"},
		{"spill stored", "v_writelane_b32 v9, s0, 0; scratch_store_dword off, v9, off", "operand@2"},
		{"selected", "s_cselect_b64 s[4:5], s[0:1], s[6:7]", "operand@1"},
		{"perhaps overwritten", "s_cmov_b64 s[0:1], s[4:5]; " + load, "operand@1"},
		{"as a buffer", "s_buffer_load_dword s4, s[0:3], 0", "operand@1"},
		{"to LDS", "global_load_lds_dword v0, s[0:1]", "operand@1"},
		{"in a special register", "s_mov_b32 m0, s0", "operand@1"},
		{"left in idle lanes", "v_mov_b64 v[0:1], s[0:1]; v_cmpx_eq_u32 v3, v4; v_mov_b64 v[0:1], 0; s_mov_b64 exec, -1; flat_load_dword v2, v[0:1]", "paths_differ@5"},
		{"indexed SGPRs", "s_movrels_b32 s9, s0", "indexed_registers@1"},
		{"unknown", "LOAD_ARGS 4; " + load, "unknown_instruction@1"},
		{"unknown register", "s_load_dword s[sgprOut], s[0:1], 0", "undecided@1"},
		{"jump", "s_setpc_b64 s[4:5]", "jump@1"},
		{"missing label", "s_cbranch_scc0 nowhere", "jump@1"},
		{"after the pointers are gone", "s_mov_b32 s0, 0; s_mov_b32 s100, 0; s_setpc_b64 s[4:5]", ""},
	}.check(t)
	if got := describe(follow(load)); got != "s9=8+4 code_ends@1" {
		t.Errorf("without an end: %s", got)
	}
}

func TestUsesLastUntilTheRegisterIsOverwritten(t *testing.T) {
	for code, want := range map[string]string{
		"s_add_u32 s9, s9, 1; v_mov_b32 v0, s9":                                           "[2] first 2",
		"s_cbranch_scc0 a; s_mov_b32 s9, 0; v_mov_b32 v0, s9; a: v_mul_f32 v0, -|s9|, v0": "[5] first 5",
		"buffer_load_dword v0, off, s[8:11], 0; s_cmpk_eq_u32 s9, 4; s_mulk_i32 s9, 2":    "[2 3 4] first 2",
		"s_mov_b32 s9, 0; v_mov_b32 v0, s9":                                               "[] first 0 unused",
		"s_swappc_b64 s[30:31], s[4:5]":                                                   "[] first 0",
		"s_movrels_b32 s20, s8":                                                           "[] first 0",
	} {
		d := follow(load + ";" + code + "; s_endpgm").Loads[0].Dwords[0]
		got := fmt.Sprint(d.Uses, " first ", d.FirstUse)
		if d.Unused {
			got += " unused"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
	d := follow("a: v_mov_b32 v0, s9;" + load + "; v_mov_b32 v1, s9; s_cbranch_scc0 a; s_endpgm").Loads[0].Dwords[0]
	if fmt.Sprint(d.Uses, d.FirstUse) != "[1 3] 3" {
		t.Errorf("in a loop: %+v", d)
	}
}

func TestDisassemblyBranchesByDistance(t *testing.T) {
	var b isa.Builder
	for i, in := range []struct {
		address uint64
		text    string
	}{{0x1000, "s_branch 3"}, {0x1004, "s_load_dword s2, s[4:5], 0x10"}, {0x100c, "s_endpgm"}, {0x1010, "s_branch 65532"}} {
		b.At(in.address)
		b.Add(in.text, i+1)
	}
	var p isa.Program
	b.Program(0, &p)
	code := trace.Follow(&p, trace.Entry{Kernarg: 4, Dispatch: trace.Absent}).Code()
	if got := describe(code); got != "s2=16+4" || code.Loads[0].Address != 0x1004 {
		t.Errorf("got %s in %+v", got, code)
	}
}

// FuzzBytes also holds an excerpt's text to the answer of the bytes that it was made from.
func FuzzBytes(f *testing.F) {
	// A load, its use and a branch over that, on gfx942 and gfx1250.
	f.Add([]byte("\x00\x01\x06\xc0\x08\x00\x00\x00\x01\x00\x84\xbf\x04\x02\x00\x7e\x00\x00\x81\xbf"), uint8(3))
	f.Add([]byte("\x00\x21\x00\xf4\x08\x00\x00\xf8\x01\x00\xa1\xbf\x04\x02\x00\x7e\x00\x00\xb0\xbf"), uint8(8))
	cpus := []string{"gfx803", "gfx906", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"}
	entry := trace.Entry{Kernarg: 0, Dispatch: 2, Preload: layout.Preload{FirstSGPR: 4, Length: 3}}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		gpu, _ := target.FindGPU(cpus[int(choice)%len(cpus)])
		machine, _ := isa.MachineFor(gpu, choice > 127)
		var p isa.Program
		p.Decode(machine, data, 0x100)
		flow := trace.Follow(&p, entry)
		text := string(flow.Excerpt(1).Append(nil))
		want := flow.Code()

		var b isa.Builder
		for i, line := range strings.Split(text, "\n") {
			if statement, _, isInstruction := strings.Cut(line, ";"); isInstruction {
				b.Add(statement, i+1)
			} else {
				b.Label(strings.TrimSuffix(line, ":"))
			}
		}
		b.Program(0, &p)
		got := trace.Follow(&p, entry).Code()
		if describe(got) != describe(want) || fmt.Sprint(got.Preloaded) != fmt.Sprint(want.Preloaded) {
			t.Errorf("%s: the bytes give %s %v, but their text %s %v:\n%s", gpu.Name, describe(want), want.Preloaded, describe(got), got.Preloaded, text)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("a: " + load + "; v_writelane_b32 v9, s0, 3; v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, s[2:3]; s_cbranch_scc0 a")
	f.Add("global_load_dword v2, [v0, v1], off offset:4; s_add_u32 s0, s0, lit(4); s_setpc_b64 s[0:1]")
	f.Fuzz(func(t *testing.T, text string) {
		if code := follow(text); code.Complete != (len(code.Escapes) == 0) {
			t.Errorf("%+v", code)
		}
	})
}

func TestMergingALaneMaskIsAUseButNoComputation(t *testing.T) {
	for use, computedOn := range map[string]int{"s_or_b32 s9, s9, exec_lo": 0, "s_andn2_b32 s9, s9, exec_lo": 0, "s_or_b32 s9, s9, s8": 2} {
		if d := follow(load + "; " + use + "; s_endpgm").Loads[0].Dwords[0]; d.Unused || d.ComputedOn != computedOn {
			t.Errorf("%s: %+v", use, d)
		}
	}
}
