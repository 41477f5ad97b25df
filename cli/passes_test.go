package cli

import (
	"encoding/json"
	"strings"
	"testing"
)

const passesModule = `define amdgpu_kernel void @tile(ptr addrspace(1) inreg %out, i8 %mode) "amdgpu-no-heap-ptr" !reqd_work_group_size !0 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %dims.at = getelementptr i8, ptr addrspace(4) %h, i64 64
  %dims = load i16, ptr addrspace(4) %dims.at
  %heap.at = getelementptr i8, ptr addrspace(4) %h, i64 96
  %heap = load ptr, ptr addrspace(4) %heap.at
  store i16 %dims, ptr %heap
  store i8 %mode, ptr addrspace(1) %out
  ret void
}
define i32 @helper(i32 inreg %step, i64 %n) "amdgpu-no-dispatch-id" {
  ret i32 %step
}
!0 = !{i32 16, i32 16, i32 1}
`

// explainWords runs explain on passesModule, and undoes wrapping and alignment.
func explainWords(t *testing.T, args ...string) string {
	t.Helper()
	return strings.Join(strings.Fields(succeed(t, passesModule, append([]string{"explain", "--cpu", "gfx90a", "--llvm", "22", "-"}, args...)...)), " ")
}

func TestEachPassHasASection(t *testing.T) {
	for section, want := range map[string][]string{
		"reads":    {"4 implicit +64 i16 grid_dims s[8:9] + 0x50 in [2, 4), lower bound 2; needs LLVM 24", "211285"},
		"inputs":   {`dispatch_ptr s[4:5] kept by Nothing uses it, but the kernel lacks "amdgpu-no-dispatch-ptr"`, "frees 2 user SGPRs"},
		"lowered":  {"%2 = trunc i32 %1 to i8", "%out Left alone"},
		"metadata": {".value_kind: hidden_grid_dims", ".amdhsa_user_sgpr_kernarg_preload_length 2"},
		"values":   {"out s[14:15] SGPR_64 all", "workitem_id_y v0[19:10] VGPR_32 0xffc00"},
	} {
		wantContains(t, explainWords(t, "--kernel", "tile", "--show", section), want...)
	}
}

func TestFlaggedReadShowsByDefault(t *testing.T) {
	wantContains(t, explainWords(t), `line 6: "amdgpu-no-heap-ptr" switches heap_v1 off`)
}

func TestProposalIsLabelled(t *testing.T) {
	wantContains(t, explainWords(t, "--show", "metadata", "--preload-registers"), ".preload_registers: 's[14:15]'", "No release writes them")
}

func TestCallableFunctionIsDrawn(t *testing.T) {
	wantContains(t, explainWords(t, "--kernel", "helper"), "implicitarg_ptr s[8:9] SGPR_64", "v31[29:20] VGPR_32 0x3ff00000",
		"step i32 s10", "n i64 v[0:1]", "Not passed.")
}

func TestPassesAreInTheJSON(t *testing.T) {
	var report struct{ Kernels, Functions []map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(succeed(t, passesModule, "explain", "--json", "-")), &report); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"lowered": "sub_dword_load", "hidden_reads": "read_switched_off", "metadata": "amdhsa.kernels", "preloaded_values": "SGPR_64", "inputs": "kept_by",
	} {
		wantContains(t, string(report.Kernels[0][key]), want)
	}
	wantContains(t, string(report.Functions[0]["preloaded_values"]), "lds_kernel_id")
	wantContains(t, string(report.Functions[0]["arguments"]), "v[0:1]")
}

func TestViewsOfSourceAreCalledEstimates(t *testing.T) {
	for _, section := range []string{"lowered", "reads"} {
		wantContains(t, succeed(t, "__global__ void k(int* p) { *p = blockDim.x; }", "explain", "--show", section, "-"), "Estimated from")
	}
}
