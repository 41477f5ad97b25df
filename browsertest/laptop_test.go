package browsertest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernmap/permalink"
)

const saxpyHIP = `__global__ void saxpy(int n, float alpha, const float *x, bool add, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = alpha * x[i];
}`

// queued leaves the queue pointer on. For gfx942, llc 22 has the kernarg pointer in s[4:5], and llc 19 in s[2:3].
const queued = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n  store i32 0, ptr addrspace(1) %out\n  ret void\n}\n"

func onLaptops(t *testing.T, test func(p *Page)) {
	p := Start(t, Site{})
	for _, size := range [][2]int64{{1366, 650}, {1280, 800}} {
		p.Resize(size[0], size[1])
		p.Go("/")
		p.Wait(`document.fonts.status == "loaded"`)
		test(p)
	}
}

func heightOf(p *Page, selector string) int {
	p.T.Helper()
	return Eval[int](p, `document.querySelector(%q).offsetHeight`, selector)
}

// expectWhole fails unless the first match is in view from its top to its bottom.
func expectWhole(p *Page, selector string) {
	p.T.Helper()
	whole := Eval[bool](p, `(e => {
		const box = e.getBoundingClientRect();
		return [box.top + 1, box.bottom - 1].every(y => e.contains(document.elementFromPoint(box.x + box.width / 2, y)));
	})(`+visible+`[0])`, selector)
	if !whole {
		p.T.Errorf("%s is not wholly in view", selector)
	}
}

func TestOpeningExampleFitsALaptop(t *testing.T) {
	onLaptops(t, func(p *Page) {
		p.Expect(".paste-line", "Paste a kernel")
		p.Expect(".answer-head", "blend", "assumed", "gfx942")
		p.Expect(".segment .heading", "32 = implicit +0")
		p.Expect(".row.thin", "group_size_z", "+16 i16", "+22 i16")
		for _, selector := range []string{".paste-line > span", "#kernel-name", ".register > code", ".cell[data-f=grid_dims]"} {
			expectWhole(p, selector)
		}
		if scrolled := Eval[int](p, `document.querySelector(".picture").scrollTop + scrollY`); scrolled != 0 {
			p.T.Errorf("the page opens scrolled by %d px", scrolled)
		}
	})
}

func TestInspectorIsTwoLinesUntilExpanded(t *testing.T) {
	onLaptops(t, func(p *Page) {
		p.Expect(".inspector", "mode ends at 9", "Preloaded into s[6:7]")
		if height := heightOf(p, ".inspector"); height > 60 {
			t.Errorf("the inspector takes %d px", height)
		}
	})
	p := openLaptop(t, "/")
	p.Click(".expander summary")
	p.Click(".cell.padding")
	p.Expect(".inspector", "s[4:5]")
	p.Click(".cell[data-f=arg2]")
	p.Expect(".inspector", "alignTo(9, 8)")
	p.Audit()
}

func TestCaveatsTakeOneLineUntilOpened(t *testing.T) {
	onLaptops(t, func(p *Page) {
		p.Paste("", saxpyHIP)
		p.Choose("cpu", "gfx90a")
		if height := heightOf(p, "#caveats"); height > 28 {
			p.T.Errorf("the caveats take %d px", height)
		}
		expectWhole(p, ".cell[data-f=group_size_x]")
		p.Click("#all-caveats summary")
		p.Expect("#caveats", "Hidden arguments estimated", "Registers estimated")
		if strings.Contains(p.Text("#caveats"), "wave offset") {
			p.T.Error("a doubt that moves nothing is among the caveats")
		}
		p.Click(".register[data-f=reg-private_segment_wavefront_offset]")
		p.Expect(".inspector", "only if the kernel needs scratch")
	})
}

func TestNewWarningComesIntoView(t *testing.T) {
	uses := func(calls string) string {
		return "define amdgpu_kernel void @k() #0 {\n" + calls + "  ret void\n}\n" +
			`attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-dispatch-id" }`
	}
	const pointer, id = "  %p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()\n", "  %i = call i64 @llvm.amdgcn.dispatch.id()\n"
	p := openLaptop(t, "/")
	p.Paste("", uses(pointer))
	expectWhole(p, "#caveats [data-severity=warning]")
	p.Paste("", uses(pointer+id))
	expectWhole(p, "#caveats [data-severity=warning] ~ [data-severity=warning]")
}

func TestChangeOfOptionIsToldAsCompareTellsIt(t *testing.T) {
	const told = "LLVM 19 gives the queue pointer no SGPRs, so the kernarg pointer moved to s[2:3]"
	p := openLaptop(t, "/")
	p.Paste("", queued)
	p.Choose("llvm", "19")
	p.Click(".cell")
	p.Expect("#option-change", told)
	p.Paste("", queued+"; an edit\n")
	if text := p.Text("#option-change"); text != "" {
		t.Errorf("the sentence outlives an edit: %s", text)
	}
	p.Choose("llvm", "22")
	p.Click(".compare-with summary")
	p.Follow(`[name=against][value="llvm=19"]`)
	p.Expect(".changes .note", told)
}

func TestAnotherGPUIsOnePressFromItsCaveat(t *testing.T) {
	p := openLaptop(t, "/")
	p.Click(`#caveats [value="cpu=gfx1100"]`)
	p.Expect("#option-change", "gfx1100 cannot preload")
	if p.Count(".assumed [name=cpu]") > 0 {
		t.Error("a chosen GPU is still drawn as assumed")
	}
}

func TestEveryRegisterHasAReason(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", queued)
	for _, cpu := range []string{"gfx1201", "gfx90a", "gfx1100"} {
		p.Choose("cpu", cpu)
		for _, id := range Eval[[]string](p, `[...new Set([...document.querySelectorAll(".registers button")].map(e => e.value))]`) {
			p.Click(".registers button[value=" + id + "]")
			p.Expect(".inspector", strings.TrimPrefix(id, "reg-"), "Why here", "Holds")
		}
		if n := p.Count("span.register"); n > 0 {
			t.Errorf("%d registers of %s cannot be selected", n, cpu)
		}
	}
	// llc 22 gives this kernel 13 user SGPRs on gfx1100, of which its inputs fill 8.
	p.Fill("#lookup-query", "s9")
	p.Expect(".inspector", "s[8:12]", "16 SGPRs", "wave32")
}

func TestLaunchValuesStandApartInTheStrip(t *testing.T) {
	onLaptops(t, func(p *Page) {
		openTab(p, "launch")
		p.Fill("#launch-values", "dst=0x7f1200001000 src=0x7f1200002000")
		gap := Eval[float64](p, `(([a, b]) => b.left - a.right)([...document.querySelectorAll(".strip samp")].map(e => {
			const text = new Range();
			text.selectNodeContents(e);
			return text.getBoundingClientRect();
		}))`)
		if gap < 7 {
			p.T.Errorf("two registers' values are %.1f px apart", gap)
		}
	})
}

func TestCompareShowsItsChangesAboveOpenEditors(t *testing.T) {
	p := openLaptop(t, "/compare")
	p.Click(".side-source summary")
	expectInView(p, ".changes tbody tr:last-child")
	expectInView(p, ".editor")
}

func TestPhoneHasTheEditorOnePressAway(t *testing.T) {
	p := Start(t, Site{})
	p.Resize(390, 700)
	p.Go(permalink.State{Sides: []permalink.Side{{Text: axpy}}}.Path())
	route := Eval[string](p, currentRoute)
	expectInView(p, "#kernel-name")
	expectInView(p, "[name=cpu]")
	expectInView(p, ".answer .jump")
	p.Click(".answer .jump")
	expectInView(p, ".editor")
	p.Click(".source .jump")
	expectInView(p, "#kernel-name")
	if now := Eval[string](p, currentRoute); now != route {
		t.Errorf("the address became %s", now)
	}
}

func TestPhoneTabOpensBelowItsRow(t *testing.T) {
	p := Start(t, Site{})
	p.Resize(360, 700)
	p.Go("/")
	p.Middle(".editor-foot")
	openTab(p, "table")
	expectInView(p, "#tab-table")
	if height := heightOf(p, ".tab-row"); height > 48 {
		t.Errorf("the row of tabs takes %d px", height)
	}
}

func TestPhoneInspectorLeavesTheSelectedCellInView(t *testing.T) {
	p := Start(t, Site{})
	p.Resize(390, 700)
	p.Go("/")
	p.Middle(".cell.on")
	expectInView(p, ".cell.on")
	for _, id := range []string{"group_size_z", "grid_dims"} {
		p.Click(".cell[data-f=" + id + "]")
		expectWhole(p, ".cell.on")
	}
	p.Click(".expander summary")
	p.Wait(`document.querySelector(".cell.on:not(.bytes16 *)").getBoundingClientRect().bottom <= document.querySelector(".inspector").getBoundingClientRect().top`)
}

func TestPhoneLabelsKeepTheirWordsAndAxes(t *testing.T) {
	p := Start(t, Site{})
	p.Resize(360, 740)
	p.Go("/")
	for _, change := range []func(){func() {}, func() { p.Choose("cpu", "gfx90a") }, func() { p.Paste("", saxpyHIP) }} {
		change()
		p.Wait(`document.fonts.status == "loaded"`)
		// Each text node of a label is one word, as a wbr element stands between them.
		broken := Eval[[]string](p, visible+`.filter(e => e.scrollWidth > e.clientWidth + 1 || e.scrollHeight > e.clientHeight + 2 ||
			[...e.childNodes].some(word => {
				const range = new Range();
				range.selectNodeContents(word);
				return !word.textContent.trim().includes(" ") && range.getClientRects().length > 1;
			})).map(e => e.textContent)`, ".cell.hidden > b, .box:is(.abi, .hidden) > b > span")
		if len(broken) > 0 {
			t.Errorf("these labels are cut or broken: %q", broken)
		}
	}
}

func TestLinkGetsTheMapThatFitsItsWindow(t *testing.T) {
	link := permalink.State{Sides: []permalink.Side{{Text: queued}}}.Path()
	p := Start(t, Site{})
	for width, shown := range map[int64]string{375: "bytes8", 600: "bytes8", 1366: "bytes16"} {
		p.Resize(width, 650)
		p.Go(link)
		if got := Eval[string](p, `[...document.querySelectorAll(".map")].filter((map) => map.checkVisibility()).map((map) => map.id).join()`); got != shown {
			t.Errorf("at %d px the page shows %q", width, got)
		}
	}
}

func TestBothSidesOfCompareAreHeadedAlike(t *testing.T) {
	p := openLaptop(t, "/compare")
	const places = `[...document.querySelectorAll("%s :is(.link, span)")].map((part) => Math.round(part.getBoundingClientRect().top))`
	before, after := Eval[[]int](p, places, "#old-head"), Eval[[]int](p, places, "#new-head")
	if figures := slices.Compact(slices.Clone(after[1:])); len(figures) != 1 || !slices.Equal(before, after) {
		t.Errorf("the link and the figures stand at %v and at %v", before, after)
	}
}

// expectUncut checks that something matches, and that all of its text has room.
func expectUncut(p *Page, selector string) {
	p.T.Helper()
	p.Wait(`document.fonts.status == "loaded" && document.querySelector(%q) != null`, selector)
	const isCut = `e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 2`
	if cut := Eval[[]string](p, visible+`.filter(`+isCut+`).map(e => e.textContent)`, selector); len(cut) > 0 {
		p.T.Errorf("these are cut: %q", cut)
	}
}

func TestPhoneShowsALongKernelName(t *testing.T) {
	const text = "__global__ void paged_attention_decode_fp8(int n) {}"
	p := Start(t, Site{})
	p.Resize(390, 700)
	p.Go(permalink.State{Sides: []permalink.Side{{Text: text}}}.Path())
	expectUncut(p, "#kernel-name")
	expectInView(p, ".answer .jump")

	file := filepath.Join(t.TempDir(), "long.hip")
	p.check(os.WriteFile(file, []byte(text), 0o600))
	p.Go("/library")
	p.Upload("file", file)
	expectUncut(p, ".opens")
	p.ExpectNoSidewaysScroll()
}

func TestNamesThatShareARegisterKeepTheirAxes(t *testing.T) {
	p := openLaptop(t, "/examples/code-object")
	p.Expect(".strip .with-axis", "group_size _x group_size _y")
	expectUncut(p, ".strip .with-axis")
}

func TestCompareShowsTheNamesOfSingleBytes(t *testing.T) {
	expectUncut(openLaptop(t, "/compare"), ".cell.explicit.n1 > b")
}

func TestADescriptorAloneCountsNoArguments(t *testing.T) {
	p := openLaptop(t, "/examples/descriptor")
	p.Expect(".segment .heading", "no hidden block known")
	p.Expect(".counts", "280 bytes", "0 dwords preloaded")
	if counts := p.Text(".counts"); strings.Contains(counts, "padding") || strings.Contains(counts, "args") {
		t.Errorf("the counts are %q", counts)
	}
}
