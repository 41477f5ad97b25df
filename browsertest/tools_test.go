package browsertest

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// For loose, llc 22 gives offsets 0, 8, 16, 24 and 32, the hidden block at 40, and nine preloaded dwords from s2.
const loose = `define amdgpu_kernel void @loose(i8 inreg %mode, ptr addrspace(1) inreg %out, i16 inreg %"<b>n",
    ptr addrspace(1) inreg %in, float inreg %gain) #0 {
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-flat-work-group-size"="1,512" }
`

func openLoose(t *testing.T) *Page {
	p := Open(t, "/")
	p.Paste("", loose)
	return p
}

// reopen follows the address bar's link in place of reloading, so that only the link can carry the state.
func reopen(p *Page) {
	// The address follows typing after a pause, or at once when the page is about to be left.
	link := Eval[string](p, `dispatchEvent(new Event("beforeunload")), location.href`)
	p.Go("/")
	p.Go(link)
}

func TestHintOpensTheNewOrderInCompare(t *testing.T) {
	p := openLoose(t)
	p.Expect("#hint", "Reorder to save 16 bytes and 3 SGPRs")
	p.Follow("#hint")
	if path := Eval[string](p, currentRoute); !strings.HasPrefix(path, "/c/") {
		t.Fatalf("the hint led to %s", path)
	}
	p.Expect("main", "Host code must change", "<b>n")

	p.Go("/")
	p.Paste("", strings.Replace(axpy, "float inreg %a, ptr addrspace(1) inreg %x", "ptr addrspace(1) inreg %x, float inreg %a", 1))
	if p.Count("#hint") != 0 {
		t.Error("a kernel in its best order has a hint")
	}
}

func TestHintOpensSourceThatNoLinkHolds(t *testing.T) {
	text := "__global__ void scale(char mode, float *out, float *in, int n) {}\n__global__ void other(int n) {}\n"
	for range 600 {
		text += "// " + rand.Text() + "\n"
	}
	p := Open(t, "/")
	p.Paste("", text)
	p.Follow("#hint")
	p.Expect("main", "Host code must change", "Moved")
	if got := p.Value("[name=new-source]"); !strings.Contains(got, "float *in, int n, char mode)") {
		t.Errorf("Compare got %.200s", got)
	}
}

func TestPinsAndMarksSteerTheOrder(t *testing.T) {
	p := openLoose(t)
	openTab(p, "reorder")
	p.Expect("#panel-reorder", "saves 13 explicit bytes", "Proven best")
	p.Click("#pin-arg0")
	p.Press(" ")
	p.Press(" ")
	p.Expect("#new-signature", "@loose(i8 inreg %mode, i16")
	p.Audit()
	reopen(p)
	if p.Count("#pin-arg0[aria-checked=true]") != 1 {
		t.Error("the link lost the pin")
	}

	p.Choose("cpu", "gfx1100")
	p.Click("#must-arg4")
	p.Expect("#panel-reorder .message", "No argument can be preloaded")
	p.Choose("cpu", "gfx942")
	p.Follow("#open-reordered")
	if text := p.Value("[name=new-source]"); !strings.Contains(text, "@loose(i8 inreg %mode, i16") {
		t.Errorf("Compare got\n%s", text)
	}
}

func TestHostStructIsWrittenAndChecked(t *testing.T) {
	p := openLoose(t)
	openTab(p, "host")
	p.Expect("#host-code", "struct loose_args {", "uint8_t _pad1[7];", "int16_t b_n;", "offsetof(struct loose_args, gain) == 32")
	p.Choose("lang", "python")
	p.Click("#host-hidden")
	p.Expect("#host-code", "assert loose_args.hidden_grid_dims.offset == 104")
	p.Click("#check-struct summary")
	p.Fill("#struct", "struct Args { char mode; float *out; short n; float gain; float *in; };")
	p.Audit()
	openTab(p, "table")
	openTab(p, "host")
	p.Follow("#check-struct .primary")
	p.Expect("main", "first mismatch is gain", "too short")
}

func TestLaunchFillsMapAndRegisters(t *testing.T) {
	p := openLoose(t)
	openTab(p, "launch")
	p.Fill("#launch-grid", "1000,6")
	p.Fill("#launch-group", "256,2")
	p.Fill("#launch-values", "out=0x7f1200001000 gain=0.5")
	reopen(p)
	p.Expect(".axis", "3 whole of 256, and a partial last one of 232")
	p.Expect(".cell[data-f=remainder_x]", "232", "e8 00")
	p.Expect(".cell[data-f=arg1]", "00 10 00 00 12 7f 00 00")
	p.Expect(".strip", "00007f12", "3f000000")
	p.Audit()

	p.Expect("#panel-launch", "An OpenCL launch is assumed")
	p.Choose("grid-unit", "hip-ext")
	p.Expect(".cell[data-f=grid_dims]", "03 00")
	p.Expect(".cell[data-f=remainder_x]", "232")

	p.Choose("grid-unit", "blocks")
	p.Expect(".cell[data-f=block_count_x]", "e8 03 00 00")
	p.Expect(".cell[data-f=grid_dims]", "03 00")

	p.Fill("#launch-group", "256,4")
	p.Expect("#panel-launch .message", "impossible", "at most 512")
	openTab(p, "table")
	p.Expect(".launch-aside", "impossible")
	if p.Count(".cell[data-f=grid_dims]") != 1 || p.Count(".failure .message") != 0 {
		t.Error("an impossible launch took the map away")
	}
}

func TestDecodeReadsADump(t *testing.T) {
	p := openLoose(t)
	openTab(p, "decode")
	p.Fill("#dump", "0x7ff0000:\t0x00000003\t0x00000000\t0x00001000\t0x00007f12\n0x7ff0010:\t0x000003e8")
	p.Expect("#panel-decode", "20 bytes, read as gdb", "too short", "out 0x7f1200001000", "<b>n 1000", "in missing")
	p.Click("#panel-decode [data-f=arg1]")
	p.Expect(".cell.on", "out")
	p.Audit()
	p.Fill("#dump", "00 01\nzz")
	p.Expect("#panel-decode .message", `Line 2: "zz"`)
}

func TestLookUpSelectsFields(t *testing.T) {
	p := openLoose(t)
	p.Click(".counts")
	p.Press("/")
	p.Wait(`document.activeElement.id == "lookup-query"`)
	for query, want := range map[string]string{"+64": "grid_dims", "0x1c": "in", "s6": "<b>n", "gain": "gain"} {
		p.Fill("#lookup-query", query)
		p.Expect(".cell.on", want)
	}
	p.Fill("#lookup-query", "s_load_dwordx4 s[4:7], s[0:1], 0x18")
	p.Expect(".cell.on", "in", "gain")
	p.Expect("#lookup-answer", "in (s[4:5]), gain (s6)")

	// A click wins over the query, and Enter brings the query back.
	p.Click(".cell[data-f=arg0]")
	p.Expect(".cell.on", "mode")
	p.Click("#lookup-query")
	p.Press(kb.Enter)
	p.Expect(".cell.on", "gain")

	p.Fill("#lookup-query", "s_load_dword s4, s[4:5], 0x0")
	p.Expect("#lookup-answer", "kernarg pointer arrives in s[0:1]")
	if p.Count(".cell.on") != 0 {
		t.Error("a load through another pointer selects a field")
	}
}

func TestAnswersFitAPhone(t *testing.T) {
	p := openLoose(t)
	p.Resize(360, 740)
	p.Fill("#lookup-query", "s_load_dwordx8 s[4:11], s[0:1], 0x0")
	openTab(p, "launch")
	p.Click("#launch-example")
	for _, tab := range []string{"launch", "decode", "host", "reorder"} {
		openTab(p, tab)
		p.ExpectNoSidewaysScroll()
	}
}

func TestAnswersWithoutScripts(t *testing.T) {
	p := Start(t, Site{SubPath: "/tools/kernmap"})
	p.DisableScripts()
	p.Go("/")
	p.Fill("#lookup-query", "+64")
	p.Follow("#lookup button")
	p.Expect(".cell.on", "grid_dims")
	p.Follow("#tab-reorder")
	p.Follow("#pin-arg1")
	p.Expect("#panel-reorder", "Moving 2 arguments")
	p.Follow("#open-reordered")
	p.Expect("main", "Host code must change")
}
