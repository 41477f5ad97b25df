package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func libraryFolder(t *testing.T) string {
	var many strings.Builder
	for i := range 60 {
		fmt.Fprintf(&many, "define amdgpu_kernel void @plain%02d(i32 %%n) { ret void }\n", i)
	}
	folder := filepath.Join(t.TempDir(), "project")
	for name, text := range map[string]string{
		"include/shape.h": "struct Shape { int rows, cols; };",
		"src/gaps.hip":    "#include \"shape.h\"\n__global__ void gaps(char a, long b, char c, long d, Shape shape) {}",
		"ir/many.ll":      many.String(),
		"ir/fill.ll":      "define amdgpu_kernel void @_Z4fillIiEvv() { ret void }\ndefine amdgpu_kernel void @_Z4fillIfEvv() { ret void }",
		"broken.co":       "\x7fELF",
		"README.md":       "No kernel.",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestLibrarySortsFiltersAndOpensAFolder(t *testing.T) {
	const first = "#library-rows tbody tr:first-child"
	p := Open(t, "/library")
	p.Resize(1366, 650)
	Eval[bool](p, `(window.uploads = 0, document.body.addEventListener("live:post", (event) => { uploads += event.detail.has("file") }), true)`)
	p.Do(chromedp.SetUploadFiles("[data-folder]", []string{libraryFolder(t)}))
	p.Wait(`document.querySelector("#library-rows") != null`)
	p.Expect("#library-title", "project", "63 kernels", "3 files")
	p.Expect("#library-notices", "Could not read all or part of 1 file")
	p.Expect(first, "gaps", "project/src/gaps.hip", "14")
	p.Audit()

	p.Click("#library-foot button:last-of-type")
	p.Expect("#library-foot", "Rows 51 to 62 of 62")
	p.Fill("#library-search", "plain")
	p.Expect("#library-foot", "Rows 1 to 50 of 60")
	p.Fill("#library-search", "ir/")
	p.Click("th.kernel-name button")
	p.Expect(first, "fill<…>", "×2")
	p.Click("th.kernel-name button")
	p.Expect(first, "plain59")
	p.Fill("#library-search", "fill")
	p.Click(".folded")
	p.Expect("#library-rows", "fill<int>", "fill<float>")
	p.Fill("#library-search", "project")
	p.Click("#library-filters .reorder")
	p.Expect("#library-foot", "Rows 1 to 1 of 1")
	if n := Eval[int](p, "uploads"); n != 1 {
		t.Errorf("the files were sent %d times", n)
	}

	if isStatic() {
		p.Click(first + " .opens")
		p.Go("/" + strings.SplitN(Eval[string](p, `document.querySelector("#library-opened").hash`), "/", 2)[1])
		p.Expect(".map", "rows")
		return
	}
	p.Follow(first + " .gpu")
	p.Expect(".map", "rows")
	Eval[bool](p, `(history.back(), true)`)
	p.Wait(`document.querySelector("#library-foot")?.textContent.includes("Rows 1 to 1 of 1")`)
	p.ExpectNoSidewaysScroll()
}

func TestLibraryTakesADroppedFile(t *testing.T) {
	p := Open(t, "/library")
	Eval[bool](p, `(data => {
		data.items.add(new File(['define amdgpu_kernel void @"<img src=x>"(i8 %a) { ret void }'], "k.ll"));
		return document.body.dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}));
	})(new DataTransfer())`)
	p.Wait(`document.querySelector("#library-rows") != null`)
	p.Expect("#library-rows", "<img src=x>", "k.ll")
	p.Press("/")
	p.Wait(`document.activeElement.id == "library-search"`)
}

func TestLibraryTakesADroppedFolder(t *testing.T) {
	folder := libraryFolder(t)
	if err := os.MkdirAll(filepath.Join(folder, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	// The browser lists a folder a hundred entries at a time.
	for i := range 120 {
		for _, name := range []string{fmt.Sprintf("ir/k%d.ll", i), fmt.Sprintf(".git/k%d.ll", i)} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte("define amdgpu_kernel void @k() { ret void }"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	p := Open(t, "/library")
	x, y := p.Middle(".invitation")
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{folder}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.Context, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data})
		p.check(err)
	}
	p.Wait(`document.querySelector("#library-rows") != null`)
	p.Expect("#library-title", "project", "183 kernels", "123 files")
	p.Expect("#library-rows tbody tr:first-child", "gaps", "project/src/gaps.hip")
}
