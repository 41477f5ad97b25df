package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// sketch spells the arguments, and whatever else is loaded: "arg1@8+4>s2=5" is at 8, has 4 bytes, goes to s2 and is 5.
func sketch(k *engine.Kernel) string {
	var words []string
	for _, f := range k.Fields {
		if f.Kind != layout.Explicit && f.LoadedBy == nil {
			continue
		}
		word := fmt.Sprintf("%s@%d+%d", f.Label, f.Offset, f.Size)
		for _, loaded := range f.LoadedBy {
			word += ">" + loaded.Registers
		}
		if cell, has := k.Launch.Cell(f.ID); has {
			word += "=" + cell.Text
		}
		words = append(words, word)
	}
	if doubt, has := k.Doubt(layout.TopicArguments); has {
		words = append(words, string(doubt.Certainty))
	}
	if k.Launch != nil && k.Launch.Axes != nil {
		words = append(words, fmt.Sprint(k.Launch.Axes[0].Items, "/", k.Launch.Axes[0].GroupSize))
	}
	return strings.Join(words, " ")
}

// The offsets and symbols are clang 22's.
var toolOutputs = []struct {
	name, text string
	kind       engine.Kind
	want       string
}{
	{"mangled", "_ZN2ns5blendILi4EfEEvPKT0_cDv4_fPS1_DF16_lbDv3_fDF16boPFviEh.kd", engine.Name,
		"arg0@0+8 arg1@8+1 arg2@16+16 arg3@32+8 arg4@40+2 arg5@48+8 arg6@56+1 arg7@64+16 arg8@80+2 arg9@88+16 arg10@104+8 arg11@112+1"},
	{"a profiler's table", "\"Name\",\"Calls\"\n\"void k<(E)8, 2>(char, HIP_vector_type<float, 4u>) [clone .kd]\",3\n| f(short*) | 2 (ms) |", engine.Name,
		"arg0@0+1 arg1@16+16 | arg0@0+8"},
	{"a crash", "Fault [addr: 0x10, kernel: void (anonymous namespace)::k<1>(int, float const* restrict)]", engine.Name, "arg0@0+4 arg1@8+8"},
	{"a wrapped name", "void k<2>(\n    short*, char,\n    long) [clone .kd]", engine.Name, "arg0@0+8 arg1@8+1 arg2@16+8"},
	{"a wrapped name in a log", "Arg1:   = val:7\nShaderName : k(char,\n  int)", engine.Log, "arg0@0+1 arg1@4+4=7"},
	{"demangled labels", "k(char, int):  ; @k(char, int)\n s_load_dword s2, s[0:1], 0x4\n s_endpgm\nf(short*):\n s_load_dwordx2 s[2:3], s[0:1], 0x0",
		engine.Disassembly, "arg0@0+1 arg1@4+4>s2 | arg0@0+8>s[2:3]"},
	{"a CI log", "See:\n```\n2025-06-24T05:49:37.1506573Z _Z1kci:\n2025-06-24T05:49:37.1506580Z  s_load_dword s2, s[0:1], 0x4\n```", engine.Disassembly, "arg0@0+1 arg1@4+4>s2"},
	{"a struct", "_Z2stPi1Pi", engine.Name, "arg0@0+8 undetermined"},
	{"a struct of pointers", "void k<2>(int, Array<char*, 2>, int)", engine.Name, "arg0@0+4 undetermined"},
	{"a lambda", "void k<f(int)::{lambda(int)#1}>(long, f(int)::{lambda(int)#1})", engine.Name, "arg0@0+8 undetermined"},
	{"a member pointer", "k(int, void (S::*)(int), int)", engine.Name, "arg0@0+4 undetermined"},

	{"the old log prints 8 bytes", `:3:hip_module.cpp :492 : 1 us: 7: [7fb360ad23c0] hipLaunchKernel ( 0x7f, {3,1,1}, {64,1,1}, 0x7f, 0, stream:<null> )
:3:rocvirtual.cpp :743 : 2 us: [7fb360ad23c0]!	Arg0:   = val:4294967294
:3:rocvirtual.cpp :669 : 3 us: [7fb360ad23c0]!	Arg1:   = ptr:0x7f00 obj:[0x7f00-0x7f80]
:3:rocvirtual.cpp :743 : 4 us: [7fb360ad23c0]!	Arg2:   = val:4294967301
:3:rocvirtual.cpp :2677: 5 us: [7fb360ad23c0]!	ShaderName : _Z4fillsPfi`, engine.Log, "arg0@0+2=-2 arg1@8+8=0x7f00 arg2@16+4=5 192/64"},
	{"the new log gives sizes", `Arg0:  out = ptr:(nil)
Arg1:   = val:0x3fc00000 (size:0x4)
Arg2:   = 0x01 00 00 00 02 00 00 00 03 00 00 00  (size:0xc)
Arg3:   = val:0x9 (size:0x4)
ShaderName : void k<1>(float*, float, S, int)
Dispatch Header = 0xb02 (type=2), setup=1, grid=[1000, 1, 1], workgroup=[256, 1, 1], private_seg_size=0`,
		engine.Log, "out@0+8=0x0 arg1@8+4=1.5 arg2@12+12= arg3@24+4=9 1000/256"},
	{"a struct that may align to 4 or 8", "Arg1:   = 0x01 00 ... (size:0x18)\nShaderName : k(int, S)", engine.Log, "arg0@0+4 undetermined"},
	{"two threads", `[pid:1 tid:0x7f01] Arg0:   = val:1
[pid:1 tid:0x7f02] Arg0:   = val:2
[pid:1 tid:0x7f01] ShaderName : _Z1ai
[pid:1 tid:0x7f02] ShaderName : _Z1bi`, engine.Log, "arg0@0+4=2 | arg0@0+4=1"},
	{"a log that starts late", "Arg2:   = val:7\nShaderName : _Z4fillsPfi", engine.Log, "arg0@0+2 arg1@8+8 arg2@16+4=7"},
	{"values of another kernel", "Arg0:   = ptr:0x10\nShaderName : _Z4fillsPfi", engine.Log, "arg0@0+2 arg1@8+8 arg2@16+4"},
	{"OpenCL's types", "Arg0: uchar c = val:258\nArg1: float* p = ptr:0x10 obj:[0x10-0x20]\nShaderName : tint", engine.Log, "c@0+1=2 p@8+8=0x10 estimated"},
	{"a value of no size", "Arg0:   = ptr:0x10\nArg1:   = val:3\nArg2:   = ptr:0x20\nShaderName : add", engine.Log, "arg0@0+8=0x10 undetermined"},
	{"a launch that failed", "hipModuleLaunchKernel ( 0x0x55, 0, 1, 1, 64, 1, 1, 0, stream:0x1, 0x2, char array:<null> )\nArg0:   = val:1\nShaderName : _Z1ai",
		engine.Log, "arg0@0+4=1"},

	{"objdump", `0000000000002600 <_Z6helperPi>:
	s_setpc_b64 s[30:31]              // 000000002600: BE801D1E
0000000000002700 <_Z4fillsPfi>:
	s_load_dword s0, s[4:5], 0x24     // 000000002700: C0020002 00000024
	s_cbranch_scc1 1                  // 000000002708: BF850001 <_Z4fillsPfi+0x10>
	s_endpgm                          // 00000000270C: BF810000
	s_load_dwordx2 s[4:5], s[4:5], 0x8 // 000000002710: C0060102 00000008
	s_load_dword s1, s[4:5], 0x10     // 000000002718: C0020042 00000010`, engine.Disassembly,
		"arg0@0+2 arg1@8+8>s[4:5] arg2@16+4 group_size_x@36+2>s0[15:0] group_size_y@38+2>s0[31:16]"},
	{"rocgdb with source, in a fence", "It crashes:\n```\nDump of assembler code for function k(float*, int):\n3\t__global__ void k(float* a, int n) {\n" +
		"   0x7f00 <+0>:\ts_load_b64 s[2:3], s[0:1], null\n=> 0x7f08 <+8>:\ts_load_b32 s4, s[0:1], 0x8\n```", engine.Disassembly, "arg0@0+8>s[2:3] arg1@8+4>s4"},
	{"the dispatch pointer comes first", "_Z1kPf:\n s_load_dword s0, s[4:5], 0x4\n s_load_dwordx2 s[2:3], s[6:7], 0x0", engine.Disassembly, "arg0@0+8>s[2:3]"},
	{"a preloaded pointer comes after", "_Z1kPfi:\n s_load_b32 s4, s[2:3], 0x8\n s_load_b64 s[6:7], s[0:1], 0x0", engine.Disassembly, "arg0@0+8>s[6:7] arg1@8+4"},
	{"the user's pair", "; kernarg pointer: s[2:3]\n_Z1kPfi:\n s_load_b32 s4, s[2:3], 0x8\n s_load_b64 s[6:7], s[0:1], 0x0", engine.Disassembly, "arg0@0+8 arg1@8+4>s4"},
	{"checks for two GPUs", `; GCN-LABEL: {{^}}k:
; GFX942-NEXT: s_load_dword s2, s[0:1], 0x0
; GFX942-NOT: s_load_dword s3, s[0:1], 0x4
; GFX90a-NEXT: s_load_dword s6, s[4:5], 0x0{{$}}`, engine.Disassembly, "unknown@0+4>s2 undetermined | unknown@0+4>s6 undetermined"},
	{"a name in the prose", "_Z1kPfi crashes here:\n s_cbranch_scc1 BB0_2\n s_endpgm\nBB0_2: ; %then\n s_load_dword s0, s[4:5], 0x8", engine.Disassembly, "arg0@0+8 arg1@8+4>s0"},
	{"offsets in dwords", "_Z1kPfi:\n s_load_dword s0, s[4:5], 0x2", engine.Disassembly, "arg0@0+8 arg1@8+4"},
	{"the top of llc's output", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n_Z1ki: ; @_Z1ki\n; %bb.0:\n s_load_dword s0, s[4:5], 0x0", engine.Disassembly, "arg0@0+4>s0"},
}

func sketchAll(t *testing.T, text string, options engine.Options) (*engine.Report, string) {
	t.Helper()
	report, err := engine.Explain([]byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	var sketches []string
	for _, k := range report.Kernels {
		sketches = append(sketches, sketch(k))
	}
	return report, strings.Join(sketches, " | ")
}

func TestToolOutput(t *testing.T) {
	for _, c := range toolOutputs {
		t.Run(c.name, func(t *testing.T) {
			report, got := sketchAll(t, c.text, engine.Options{})
			if got != c.want || report.Kind != c.kind {
				t.Errorf("got  %s: %s\nwant %s: %s", report.Kind, got, c.kind, c.want)
			}
			d, _ := engine.Open([]byte(c.text), engine.Options{})
			text, options, _ := d.LayoutOnly(0)
			reduced, _ := sketchAll(t, text, options)
			if k := reduced.Kernels[0]; k.Segment.ExplicitEnd != report.Kernels[0].Segment.ExplicitEnd || k.Code != nil || k.Launch != nil && len(k.Launch.Cells) > 0 {
				t.Errorf("the layout-only text gives %s:\n%s", sketch(k), text)
			}
		})
	}
}

func TestADisassemblyProvesNothingUnread(t *testing.T) {
	report, _ := sketchAll(t, "_Z1kPfi:\n s_load_dwordx2 s[0:1], s[4:5], 0x0\n s_endpgm", engine.Options{})
	k := report.Kernels[0]
	if doubt, _ := k.Doubt(layout.TopicRegisters); k.Code.Complete || k.Field("arg1").Unread || !strings.Contains(doubt.Cause, "s[4:5] is assumed") {
		t.Errorf("got %+v and %+v", k.Code, doubt)
	}
}

func TestANameWithAStructIsNotTakenForWhole(t *testing.T) {
	before, _ := engine.Open([]byte("_Z2stPi1Pi"), engine.Options{})
	after, _ := engine.Open([]byte("st(int*, P, long)"), engine.Options{})
	if c, err := engine.Compare(t.Context(), before, after); err != nil || c.Verdict != diff.Undecided {
		t.Errorf("got %+v, %v", c, err)
	}
	if code, err := before.HostAll(t.Context(), "c", false); err == nil || diag.From(err).Code != diag.NoArguments {
		t.Errorf("got %+v, %v", code, err)
	}
}

func TestADemangledNameIsChosenByItsFunction(t *testing.T) {
	if _, got := sketchAll(t, "void ns::a<1>(char)\nvoid ns::b<2>(int)", engine.Options{Kernel: "ns::b"}); got != "arg0@0+4" {
		t.Errorf("got %s", got)
	}
}

// It is that of a kernel with 280 bytes and 6 user SGPRs, from clang 22.
const descriptorHex = "00000000000000001801000000000000" + "40130000000000000000000000000000" + "00000000000000000000000000000000" + "4000af008c0000000900000000000000"

func TestDescriptorInHex(t *testing.T) {
	for name, text := range map[string]string{
		"plain": descriptorHex,
		"objdump -s": `Contents of section .rodata:
 13c0 00000000 00000000 18010000 00000000  ................
 13d0 40130000 00000000 00000000 00000000  @...............
 13e0 00000000 00000000 00000000 00000000  ................
 13f0 4000af00 8c000000 09000000 00000000  @...............`,
		"a test's checks": `; OBJDUMP: Contents of section .rodata:
; OBJDUMP-NEXT: 0000 00000000 00000000 18010000 00000000  ................
; OBJDUMP-NEXT: 0010 00000000 00000000 00000000 00000000  ................
; OBJDUMP-NEXT: 0020 00000000 00000000 00000000 00000000  ................
; OBJDUMP-NOT:  0030 4000af00 90000000 0b000000 00000000  @...............
; OBJDUMP-NEXT: 0030 4000af00 8c000000 09000000 00000000  @...............`,
		"gdb": `0x7f0013c0 <k.kd>:	0x0000000000000000	0x0000000000000118
0x7f0013d0 <k.kd+16>:	0x0000000000001340	0x0000000000000000
0x7f0013e0 <k.kd+32>:	0x0000000000000000	0x0000000000000000
0x7f0013f0 <k.kd+48>:	0x0000008c00af0040	0x0000000000000009`,
	} {
		report, _ := sketchAll(t, text, engine.Options{CPU: "gfx90a"})
		k := report.Kernels[0]
		if pointer, _ := k.UserSGPR(layout.KernargSegmentPtr); k.Segment.Size != 280 || k.UserSGPRCount != 6 || pointer.First != 4 || len(report.Notes) > 0 {
			t.Errorf("%s: got %d bytes, %v and %v", name, k.Segment.Size, k.UserSGPRs, report.Notes)
		}
	}
}

func TestToolOutputThatIsRefused(t *testing.T) {
	for text, want := range map[string]diag.Code{
		"void k<128, f(A&, int)::{lam...":                         diag.NameCut,
		"_ZN2at6native29vectorized_elem":                          diag.NameCut,
		"_plain_name":                                             diag.NoKernel,
		"void k(int n, float* p)":                                 diag.NoKernel,
		"see foo(bar), or main(argc=1)":                           diag.NoKernel,
		"f:\n s_setpc_b64 s[30:31]":                               diag.NoKernel,
		descriptorHex[:96]:                                        diag.NotADescriptor,
		strings.Repeat("01", 64):                                  diag.NotADescriptor,
		strings.Replace(descriptorHex, "18010000", "00000118", 1): diag.NotADescriptor,
	} {
		if _, err := engine.Open([]byte(text), engine.Options{}); err == nil || diag.From(err).Code != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestLookUpInstructions(t *testing.T) {
	d, err := engine.Open([]byte(`define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) { ret void }`), engine.Options{CPU: "gfx942", Infer: true})
	if err != nil {
		t.Fatal(err)
	}
	const code = "0x7f00 <+0>: s_load_dwordx4 s[4:7], s[0:1], 0x0\n0x7f08 <+8>: s_waitcnt lgkmcnt(0)\n=> 0x7f0c <+12>: s_mul_i32 s3, s2, s6"
	for query, want := range map[string]string{
		code:                                "At entry s2 holds workgroup_id_x. s6 holds n.",
		strings.ReplaceAll(code, "\n", " "): "At entry s2 holds workgroup_id_x. s6 holds n.",
		"v_mov_b32_e32 v0, s2":              "At entry s2 holds workgroup_id_x.",
		"0x0\n0x8":                          "is out. Offset 8 (0x8) is n.",
		"s_mov_b64 s[8:9], s[0:1]\ns_load_dword s3, s[8:9], 0x8":           "from offset 8 (0x8): n (s3).",
		"s_load_dwordx2 s[0:1], s[0:1], 0x0\ns_load_dword s3, s[0:1], 0x8": "s[0:1] holds out.",
	} {
		found, err := d.LookUpAll(t.Context(), query)
		if err != nil || !strings.HasSuffix(found.Kernels[0].Summary, want) {
			t.Errorf("%q: got %+v, %v", query, found.Kernels, err)
			for _, r := range found.Kernels {
				t.Log(r.Summary)
			}
		}
	}
}

func FuzzToolOutput(f *testing.F) {
	for _, c := range toolOutputs {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, kind := range []engine.Kind{engine.Name, engine.Log, engine.Disassembly, engine.Descriptor} {
			d, err := engine.Open([]byte(text), engine.Options{Kind: kind})
			if err != nil {
				continue
			}
			k, err := d.Kernel(0)
			if err != nil {
				continue
			}
			end := 0
			for _, field := range k.Fields {
				if field.Offset != end {
					t.Fatalf("%s leaves a hole at %d", kind, end)
				}
				end = field.End()
			}
			_, _ = d.LookUpAll(t.Context(), text) // it may fail, but not panic
		}
	})
}
