package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"kernmap/engine/answer/diff"
	"kernmap/internal/toolchain"
)

// handWritten gives a kernel with 16-byte slots around some instructions, which semicolons part.
func handWritten(code string) string {
	entries := metadata(48, "out 0 8", "pad 8 8", "alpha 16 4", "pad 20 12", "count 32 4", "pad 36 12")
	entries = strings.Replace(entries, "by_value", "global_buffer", 1)
	return `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
k:
  s_load_dwordx2 s[4:5], s[0:1], 0
  ` + strings.ReplaceAll(code, ";", "\n ") + `
  global_store_dword v0, v1, s[4:5]
  s_endpgm
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 48
.end_amdhsa_kernel
.amdgpu_metadata
---
` + strings.ReplaceAll(entries, "size: 4, ", "size: 4, .value_type: i32, ") + "...\n.end_amdgpu_metadata\n"
}

// uses loads a dword and computes with it.
func uses(offset int) string {
	return fmt.Sprintf("s_load_dword s6, s[0:1], %d; v_add_u32 v1, s6, v1;", offset)
}

const escapes = "s_load_dword s7, s[0:1], s2;"

func TestCodeThatReadsOtherBytes(t *testing.T) {
	const wide = "s_load_dwordx8 s[8:15], s[0:1], 16; v_add_u32 v1, s8, v1;"
	for _, test := range []struct {
		name, before, after string
		verdict             diff.Verdict
		changes             string
	}{
		{"same", uses(16), uses(16), diff.Same, ""},
		{"an argument more", uses(16), uses(16) + uses(32), diff.ReadsMore, "Now read count 32"},
		{"an argument less", uses(16) + uses(32), uses(16), diff.ReadsOther, "No longer read count 32"},
		{"another argument", uses(16), uses(32), diff.ReadsMore, "Now read count 32; No longer read alpha 16"},
		{"padding", "", uses(24), diff.ReadsMore, "Now read pad 24"},
		{"past the segment", "", "s_load_dwordx2 s[6:7], s[0:1], 48", diff.ReadsMore, "Now read bytes 48 to 55 48"},
		{"a wider load", uses(16), wide, diff.Same, ""},
		{"a use of what was only loaded", wide, wide + "v_mov_b32 v2, s12", diff.ReadsMore, "Now read count 32"},
		{"a spill of an idle register", wide, wide + "v_writelane_b32 v2, s12, 0", diff.Same, ""},
		{"the idle half of a pair", wide, wide + "v_pk_mul_f32 v[2:3], s[8:9], v[2:3] op_sel_hi:[0,1]", diff.Same, ""},
		{"an idle load merged", uses(16) + "s_load_dword s7, s[0:1], 32", wide, diff.Same, ""},
		{"the old code is not all known", escapes, uses(32), diff.NoKnownChange, ""},
		{"the new code is not all known", uses(32), escapes, diff.NoKnownChange, ""},
		{"more, in code that is not all known", "", uses(32) + escapes, diff.ReadsMore, "Now read count 32"},
	} {
		c := compare(t, handWritten(test.before), handWritten(test.after))
		if c.Verdict != test.verdict || listed(c) != test.changes {
			t.Errorf("%s: got %s, %q. %s", test.name, c.Verdict, listed(c), c.NotCompared())
		}
	}
}

func TestBothWaysOfReadingAreOneVerdictInJSON(t *testing.T) {
	less, more := handWritten(""), handWritten(uses(16))
	for want, sides := range map[string][2]string{
		`{"verdict":"reads","reads_more":true,`:               {less, more},
		`{"verdict":"reads","headline":"The code reads less"`: {more, less},
	} {
		if got, err := json.Marshal(compare(t, sides[0], sides[1])); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("got %.80s, %v", got, err)
		}
	}
}

func TestLabelsAndPaddingEntriesChangeNothing(t *testing.T) {
	text := handWritten(uses(16))
	for _, edit := range [][2]string{
		{"value_type: i32", "value_type: f32"},
		{"{.name: pad, .offset: 8, .size: 8,", "{.name: pad, .offset: 8, .size: 4, .value_kind: by_value}\n      - {.name: pad, .offset: 12, .size: 4,"},
	} {
		if c := compare(t, text, strings.Replace(text, edit[0], edit[1], 1)); c.Verdict.Differs() {
			t.Errorf("%s: %s", edit[1], c.Sentence())
		}
	}
}

func TestHostStructAgainstCode(t *testing.T) {
	const start = "struct __attribute__((packed)) A { void* out; int pad0[2]; "
	const pointerAt16 = "s_load_dwordx2 s[8:9], s[0:1], 16; global_load_dword v1, v0, s[8:9];"
	const whole = start + "float alpha; int pad1[3]; int count; int pad2[3]; };"
	for _, test := range []struct{ name, host, code, mismatch string }{
		{"a float under the label i32", whole, uses(16), ""},
		{"without what is never read", start + "float alpha; };", uses(16), ""},
		{"misplaced and never read", start + "float alpha; int count; };", uses(16), ""},
		{"with more than is read", start + "float alpha; char pad1[44]; long next; };", uses(16), ""},
		{"a value in the kernel's padding", start + "float alpha; int beta; };", uses(20), ""},
		{"a pointer that the metadata gives 4 bytes", start + "void* alpha; };", pointerAt16, ""},
		{"half of a pointer", start + "int alpha; int pad1[3]; };", pointerAt16, "bytes 20 to 23: the kernel reads them"},
		{"a pointer of which half is read", start + "void* alpha; };", uses(16), "the kernel reads 4 bytes at 16, and the host has 8"},
		{"a name in metadata that is out of step", start + "void* p; int count; int pad1[3]; };", pointerAt16 + uses(32), "the name may be stale"},
		{"misplaced and read", start + "float alpha; int count; int pad1[4]; };", uses(32), "count: the host puts it at 20, and the kernel reads it at 32"},
		{"misplaced and perhaps read", start + "float alpha; int count; int pad1[4]; };", escapes, "count: the host puts it at 20, and the kernel takes it at 32"},
		{"filler under an argument", start + "int pad1[8]; };", uses(16), "alpha: the kernel reads 4 bytes at 16, and the host has only padding"},
		{"padding that is read", whole, uses(24), "bytes 24 to 27: the kernel reads them"},
		{"a load past the end", whole, "s_load_dword s7, s[0:1], 48", "the struct has 48 bytes, and the kernel reads as far as 52"},
	} {
		c := compare(t, test.host, handWritten(test.code))
		if c.Verdict.Differs() != (test.mismatch != "") || !strings.Contains(c.Summary, test.mismatch) {
			t.Errorf("%s: got %s\n%s", test.name, c.Sentence(), listed(c))
		}
	}
}

// storing gives kernels with arguments of many types, and the same with one more of each kernel's arguments stored.
func storing(r *rand.Rand, kernels int) (fewer, more string) {
	types := []string{"i32", "i64", "float", "ptr addrspace(1)", "<3 x i32>", "<2 x float>", "{i32, i64}", "i8", "i16"}
	for k := range kernels {
		parameters, body := "ptr addrspace(1) %out", ""
		late := r.IntN(8)
		for i := range 8 {
			if i == late {
				parameters += ", i32 %late"
			}
			typ := types[r.IntN(len(types))]
			parameters += fmt.Sprintf(", %s %%a%d", typ, i)
			if r.IntN(3) > 0 {
				body += fmt.Sprintf("  store volatile %s %%a%d, ptr addrspace(1) %%out\n", typ, i)
			}
		}
		head := fmt.Sprintf("define amdgpu_kernel void @k%d(%s)%s {\n%s", k, parameters, lean, body)
		fewer += head + "  ret void\n}\n"
		more += head + "  store volatile i32 %late, ptr addrspace(1) %out\n  ret void\n}\n"
	}
	return fewer, more
}

func TestRebuildsReadTheSameBytes(t *testing.T) {
	fewer, more := storing(rand.New(rand.NewPCG(1, 2)), 30)
	usual := llc(t, fewer, "gfx942", "obj")
	for _, flags := range []string{
		"-mcpu=gfx900", "-mcpu=gfx1100", "-mcpu=gfx1200", "-mcpu=gfx942 -O1",
		"-mcpu=gfx942 -amdgpu-load-store-vectorizer=0", "-mcpu=gfx942 -amdgpu-kernarg-preload-count=16",
	} {
		rebuilt := toolchain.Run(t, []byte(fewer), "llc-22", strings.Fields("-mtriple=amdgcn-amd-amdhsa -filetype=obj -o - "+flags)...)
		for _, k := range compare(t, usual, string(rebuilt)).Kernels {
			if k.RestsOnCode {
				t.Errorf("%s, %s: %s", flags, k.Name, k.Sentence())
			}
		}
	}
	for _, k := range compare(t, usual, llc(t, more, "gfx942", "obj")).Kernels {
		if k.Sentence() != "The code reads more: late now read" {
			t.Errorf("%s: %s", k.Name, k.Sentence())
		}
	}
}
