package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/pass/metadata"
	"kernmap/engine/read/stated/statedtest"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

func onlyKernel(t *testing.T, text []byte) *engine.Kernel {
	t.Helper()
	report, err := engine.Explain(text, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Kernels[0]
}

func handWritten(directives, argument string) []byte {
	return fmt.Appendf(nil, `.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  %s
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .name: k
    .kernarg_segment_size: 16
    .args:
      - { .name: p, .offset: 0, %s }
.end_amdgpu_metadata
`, directives, argument)
}

func TestDirectivesRepeatTheDescriptor(t *testing.T) {
	gpu, _ := target.FindGPU("gfx906")
	for written, want := range map[string]string{
		"":                          ".amdhsa_kernarg_size 0\n",
		".amdhsa_kernarg_size 8":    ".amdhsa_kernarg_size 8\n",
		".amdhsa_kernarg_size 16":   ".amdhsa_kernarg_size 16\n",
		".amdhsa_kernarg_size SIZE": "; .amdhsa_kernarg_size: undetermined\n",
		".amdhsa_user_sgpr_count 1": ".amdhsa_user_sgpr_count 1\n",
	} {
		k := onlyKernel(t, handWritten(written, ".size: 16, .value_kind: by_value"))
		if got := metadata.Write(metadata.Request{Layout: k.Layout, GPU: gpu}).Directives; !strings.Contains(got, want) {
			t.Errorf("%q: %q is missing from\n%s", written, want, got)
		}
	}
}

func TestPointerOfTheWrongSizeIsWarnedOf(t *testing.T) {
	for argument, want := range map[string]string{
		".size: 4, .value_kind: global_buffer, .address_space: generic":        "a generic pointer has 8",
		".size: 16, .value_kind: global_buffer, .address_space: global":        "a global pointer has 8",
		".size: 8, .value_kind: dynamic_shared_pointer":                        "a local pointer has 4",
		".size: 4, .value_kind: global_buffer":                                 "a global pointer has 8",
		".size: 8, .value_kind: global_buffer, .address_space: constant":       "",
		".size: 4, .value_kind: dynamic_shared_pointer, .address_space: local": "",
		".size: 16, .value_kind: global_buffer":                                "",
	} {
		k := onlyKernel(t, handWritten(".amdhsa_kernarg_size 16", argument))
		code, _ := k.Host("c", false)
		if notes := fmt.Sprint(k.Notes); (want == "") != (len(k.Notes) == 0) || !strings.Contains(notes, want) || !strings.Contains(code, want) {
			t.Errorf("%s: got %s, want %q there and in\n%s", argument, notes, want, code)
		}
	}
}

func TestClusteredKernelHasClusterIDs(t *testing.T) {
	for dims, want := range map[string]string{
		"4,1,1": "cluster_id_x=ttmp9 cluster_id_y=ttmp7[15:0] cluster_id_z=ttmp7[31:16] cluster_workgroup_id_x=ttmp6[3:0]",
		"1,1,1": "workgroup_id_x=ttmp9",
		"0,0,0": "workgroup_id_x=ttmp9",
	} {
		ir := fmt.Appendf(nil, `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %%out) "target-cpu"="gfx1250" "amdgpu-cluster-dims"=%q {
  %%id = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %%id, ptr addrspace(1) %%out
  ret void
}`, dims)
		assembly := toolchain.Run(t, ir, "llc-22", "-mcpu=gfx1250")
		if strings.Contains(string(assembly), "ttmp6") != strings.Contains(want, "ttmp6") {
			t.Errorf("%s: llc disagrees on whether ttmp6 is a part of the id", dims)
		}
		for _, text := range [][]byte{ir, assembly, toolchain.Run(t, ir, "llc-22", "-mcpu=gfx1250", "-filetype=obj")} {
			if _, got := statedtest.Describe(onlyKernel(t, text).Layout); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", dims, got, want)
			}
		}
	}
}
