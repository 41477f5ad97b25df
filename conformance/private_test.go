package conformance_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kernmap/engine"
)

// checkNoSecret holds that a text with any secret in place of each "§" gives the same layout-only text and options.
func checkNoSecret(t *rapid.T, text string) {
	var reduced [2]string
	for side := range reduced {
		secret := strconv.Itoa(rapid.IntRange(100_000, 999_999).Draw(t, "secret"))
		d, err := engine.Open([]byte(strings.ReplaceAll(text, "§", secret)), engine.Options{Define: "KEY=" + secret, Template: secret})
		if err != nil {
			t.Fatal(err)
		}
		i, err := d.First()
		if err != nil {
			t.Fatal(err)
		}
		short, options, err := d.LayoutOnly(i)
		if err != nil {
			t.Fatal(err)
		}
		reduced[side] = fmt.Sprintln(options.Query(), short)
	}
	if reduced[0] != reduced[1] {
		t.Fatalf("%s\nand\n%s", reduced[0], reduced[1])
	}
}

func TestLayoutOnlyIRDependsOnNoSecret(t *testing.T) {
	const body = `  %table§ = alloca [§ x i32], addrspace(5) ; §
  store i32 §, ptr addrspace(5) %table§
  %product§ = mul i64 §, §, !note !{!"§"}
  call void asm "s_mov_b32 s0, §", ""()
  call void @helper§(i32 §)
  ret void`
	const rest = `
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mattr=+feature§ < %s | FileCheck -check-prefix=P§ %s
source_filename = "§.hip"
@constant§ = constant i32 §
define void @helper§(i32 %x§) "amdgpu-waves-per-eu"="§" "amdgpu-§" "note"="§" { ret void }
`
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(generated(rapid.Uint64().Draw(t, "seed"), 1).Text(), "  ret void", body)
		checkNoSecret(t, text+rest)
	})
}

func TestLayoutOnlyAssemblyDependsOnNoSecret(t *testing.T) {
	const text = `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set key§, § ; §
k:
  s_mov_b32 s4, §
  s_load_dword s5, s[0:1], 0x0
  s_mul_i32 s5, s5, §
.Llabel§:
  s_endpgm
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size key§ - § + %[1]d
  .amdhsa_private_segment_fixed_size §
  .amdhsa_next_free_vgpr 1
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.printf: ["1:1:4:§"]
amdhsa.kernels:
- .name: k
  .symbol: k.kd
  .kernarg_segment_size: %[1]d
  .private_segment_fixed_size: §
  .language: L§
  .args:
  - {.name: n, .offset: 0, .size: %[1]d, .value_kind: by_value, .note: "§"}
.end_amdgpu_metadata
`
	rapid.Check(t, func(t *rapid.T) { checkNoSecret(t, fmt.Sprintf(text, 4*rapid.IntRange(1, 64).Draw(t, "dwords"))) })
}
