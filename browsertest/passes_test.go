package browsertest

import (
	"strings"
	"testing"
)

const passesKernel = `define amdgpu_kernel void @tile(ptr addrspace(1) inreg %out, i8 %mode) #0 !reqd_work_group_size !0 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %dims.at = getelementptr i8, ptr addrspace(4) %h, i64 64
  %dims = load i16, ptr addrspace(4) %dims.at
  %heap.at = getelementptr i8, ptr addrspace(4) %h, i64 96
  %heap = load ptr, ptr addrspace(4) %heap.at
  store i16 %dims, ptr %heap
  store i8 %mode, ptr addrspace(1) %out
  ret void
}
attributes #0 = { "amdgpu-no-heap-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }
!0 = !{i32 16, i32 16, i32 1}
`

const tabPanel = "[role=tabpanel]"

func openPassTab(t *testing.T, tab string) *Page {
	t.Helper()
	p := Open(t, "/")
	p.Paste("", passesKernel)
	openTab(p, tab)
	return p
}

func TestLoweredIRFollowsTheTextAndIsCopied(t *testing.T) {
	p := openPassTab(t, "lowered")
	p.Expect(tabPanel, "%mode becomes %2", "%out Left alone")
	p.Paste("", strings.ReplaceAll(passesKernel, "i8 %mode", "half %mode"))
	p.Click("[data-copy=lowered-ir]")
	p.Wait(`document.querySelector("[data-copy=lowered-ir]").textContent == "Copied"`)
	if copied := p.Clipboard(); !strings.Contains(copied, "%mode.load = bitcast i16 %2 to half") {
		t.Errorf("copied:\n%s", copied)
	}
	p.Click(tabPanel + " [data-f=arg1]")
	p.Expect("#inspector .chip", "mode")
	p.Audit()
}

func TestHiddenReadsGiveFactsAndFlags(t *testing.T) {
	p := openPassTab(t, "reads")
	p.Expect(tabPanel, "line 4 i16 implicit +64 grid_dims s[2:3] + 0x50", "in [2, 4), lower bound 2")
	p.Expect(tabPanel+" .message", `"amdgpu-no-heap-ptr" switches heap_v1 off`)
	p.Click(tabPanel + " [data-f=grid_dims]")
	p.Expect("#inspector .chip", "grid_dims")
	p.Audit()
	p.ExpectNoSidewaysScroll()
}

func TestProposalSwitchOutlivesTheTabAndTheLink(t *testing.T) {
	const key = ".preload_registers: 's[4:5]'"
	p := openPassTab(t, "metadata")
	proposed := func() bool { return strings.Contains(p.Value("#metadata-yaml"), key) }
	if proposed() {
		t.Error("the proposal is on by default")
	}
	p.Click("#preload-registers")
	p.Expect(tabPanel, "No release writes them")
	openTab(p, "table")
	openTab(p, "metadata")
	p.Click("#share-button")
	p.Go(p.Value("#share-link"))
	if !proposed() {
		t.Errorf("no %s in\n%s", key, p.Value("#metadata-yaml"))
	}
	p.Audit()
	if p.Click("#preload-registers"); proposed() {
		t.Error("the proposal stays on")
	}
}

func TestInputsSayWhatInferenceRemoves(t *testing.T) {
	p := openPassTab(t, "inputs")
	p.Expect(tabPanel, `dispatch_ptr s[0:1] removable Nothing uses it, but the kernel lacks "amdgpu-no-dispatch-ptr". Frees: 2 user SGPRs`)
	p.Click(tabPanel + " .button")
	openTab(p, "values")
	p.Expect(tabPanel, "kernarg_segment_ptr s[0:1] SGPR_64 all out s[2:3] SGPR_64 all")
	p.Audit()
}

func TestCallableFunctionShowsItsFixedABI(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", `define i32 @step(i32 inreg %stride, i64 %n) {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %h
  ret i32 %blocks
}`)
	p.Choose("cpu", "gfx90a")
	p.Expect(".strip", "s15", "stride s16", "v31")
	p.Expect("#picture", "stride i32 s16", "n i64 v[0:1]", "private_segment_buffer s[0:3] SGPR_128 all", "workitem_id_z v31[29:20] VGPR_32 0x3ff00000")
	openTab(p, "reads")
	p.Expect(tabPanel, "line 3 i32 implicit +0 block_count_x s[8:9] + 0x0")
	p.Audit()
	p.ExpectNoSidewaysScroll()
}
