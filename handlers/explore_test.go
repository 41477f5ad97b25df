package handlers

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates/grid"
)

func site(base string) http.Handler {
	router := chi.NewRouter()
	New(Config{Base: base}).Pages(router)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request.Hold(r, body)
		router.ServeHTTP(w, r)
	})
}

func getPage(h http.Handler, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func postForm(h http.Handler, form url.Values) string {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	h.ServeHTTP(w, r)
	return w.Body.String()
}

func linkTo(text string, options engine.Options) string {
	return permalink.State{Sides: []permalink.Side{{Text: text, Options: options}}}.Path()
}

func wantParts(t *testing.T, html string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(html, part) {
			t.Errorf("the reply lacks %q", part)
		}
	}
}

func manyKernels(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "define amdgpu_kernel void @_ZN3lib6k%05dEi(i32 %%n) {\n  ret void\n}\n", i)
	}
	return text.String()
}

func TestLinkPreviewSumsTheKernelUp(t *testing.T) {
	// llc 22 gives the example kernarg_size 288 and user_sgpr_count 14.
	html := getPage(site(""), linkTo(exampleText, engine.Options{})).Body.String()
	wantParts(t, html, `"og:title" content="blend on gfx942"`, "6 arguments, 288 bytes, 8 bytes of padding, 14 of 16 user SGPRs")
}

func TestDamagedLinkGetsAPageWithoutAMap(t *testing.T) {
	link := linkTo(exampleText, engine.Options{})
	for _, path := range []string{link[:len(link)-9], link[:20] + "A" + link[20:], "/k/", "/k/x/y"} {
		if w := getPage(site(""), path); w.Code != http.StatusBadRequest || strings.Contains(w.Body.String(), "Byte map") {
			t.Errorf("%.30s: status %d", path, w.Code)
		}
	}
}

func TestLinkToAMissingKernelShowsNoOther(t *testing.T) {
	html := getPage(site(""), linkTo(exampleText, engine.Options{Kernel: "other"})).Body.String()
	if !strings.Contains(html, "No kernel is named") || strings.Contains(html, "Byte map") {
		t.Error("the page shows a kernel that the link does not name")
	}
}

func TestPinnedDefaultsOutliveAnEdit(t *testing.T) {
	link := linkTo(exampleText, engine.Options{Defaults: engine.Defaults{CPU: "gfx90a", LLVM: 20, OS: "amdhsa"}})
	wantParts(t, getPage(site(""), link).Body.String(), `name="defaults" value="gfx90a 20 amdhsa"`)
	wantParts(t, postForm(site(""), url.Values{"source": {exampleText}, "defaults": {"gfx90a 20 amdhsa"}}), "blend on gfx90a")
}

func TestEveryAddressIsUnderTheSubPath(t *testing.T) {
	html := getPage(site("/tools/km"), "/").Body.String()
	addresses := regexp.MustCompile(` (?:href|src|action)="([^"#][^"]*)"`).FindAllStringSubmatch(html, -1)
	for _, address := range addresses {
		if !strings.HasPrefix(address[1], "/tools/km/") {
			t.Errorf("%s", address[0])
		}
	}
	if len(addresses) < 8 {
		t.Errorf("only %d addresses", len(addresses))
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<img src=x onerror=alert(1)>\22'`
	text := `define amdgpu_kernel void @"` + name + `"(i32 inreg %"` + name + `", i64 %b) { ret void }
define amdgpu_kernel void @second() { ret void }
; </textarea><img>`
	for _, selection := range []string{"arg0", "arg1", "<img>"} {
		html := postForm(site(""), url.Values{"source": {text}, "sel": {selection}, "tab": {"<img>"}, "find": {"<img"}})
		if wantParts(t, html, "Byte map"); strings.Count(html, "<img") != 1 { // the logo
			t.Errorf("markup from the input reached the page with %s selected", selection)
		}
	}
}

func TestLiveReplyToBrokenTextLeavesTheMap(t *testing.T) {
	html := postForm(site(""), url.Values{"source": {"define amdgpu_kernel void @k(%nope %a)"}, "live": {"16"}})
	if wantParts(t, html, `id="failure"`, "%nope"); strings.Contains(html, `id="picture"`) {
		t.Error("the reply replaces the map")
	}
}

func TestTableDoesNotSayWhatCompiledCodeReads(t *testing.T) {
	const preloaded = `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_user_sgpr_kernarg_preload_length 1
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - {.name: k, .kernarg_segment_size: 4, .args: [{.name: n, .offset: 0, .size: 4, .value_kind: by_value}]}
.end_amdgpu_metadata`
	wantParts(t, postForm(site(""), url.Values{"source": {preloaded}, "tab": {"table"}}), "<th>Address</th>", "<td>s2</td><td>s[0:1] + 0x0</td>")
}

func TestBadOptionLosesNoText(t *testing.T) {
	wantParts(t, postForm(site(""), url.Values{"source": {exampleText}, "llvm": {"7"}}), "<code>llvm</code> cannot be", "%gain")
}

func TestPickerSearchesDemangledNames(t *testing.T) {
	form := url.Values{"source": {manyKernels(10000)}, "live": {"16"}}
	html := postForm(site(""), form)
	if n := strings.Count(html, `<li><button name="set"`); n != maxChoices {
		t.Errorf("%d choices", n)
	}
	form.Set("find", "LIB::k09999")
	if html = postForm(site(""), form); strings.Count(html, `<li><button name="set"`) != 1 || !strings.Contains(html, "lib::k09999(int)") {
		t.Error("the search does not give the one kernel")
	}
}

func TestPastedLinkFillsTheEditor(t *testing.T) {
	link := "https://example.org" + linkTo(exampleText, engine.Options{CPU: "gfx90a"})
	wantParts(t, postForm(site(""), url.Values{"source": {link + "\r\n"}, "live": {"16"}}), `data-load="source"`, "%gain", "blend on gfx90a")
}

func TestVastArgumentMakesASmallPage(t *testing.T) {
	form := url.Values{"source": {"define amdgpu_kernel void @k([1000000000 x i32] %a) { ret void }"}, "open": {strings.Repeat("16 ", 1e4)}}
	if html := postForm(site(""), form); len(html) > 200<<10 || !strings.Contains(html, "rows folded") {
		t.Errorf("%d bytes", len(html))
	}
}

func TestLongNamesAreNotRepeatedInFull(t *testing.T) {
	name := strings.Repeat("n", 100<<10)
	var open []string
	for i := range maxOpenFolds {
		open = append(open, fmt.Sprint(16+i*16*grid.OpenedRows))
	}
	for _, text := range []string{
		"define amdgpu_kernel void @k([1000000 x i32] %" + name + ") { ret void }",
		"define amdgpu_kernel void @k([100 x {i8, i64}] %" + name + ") { ret void }",
		"struct S { struct { char a; long b; } " + name + "[100]; }; __global__ void k(S s) {}",
		"amdhsa.kernels:\n- .name: k\n  .kernarg_segment_size: 4000000\n  .args:\n  - {.offset: 0, .size: 4000000, .value_kind: hidden_" + name + "}\n",
	} {
		html := postForm(site(""), url.Values{"source": {text}, "open": {strings.Join(open, " ")}, "sel": {"arg0"}, "live": {"16"}})
		if len(html) > 30*len(text) {
			t.Errorf("%.40s: %d bytes of text make a page of %d", text, len(text), len(html))
		}
	}
}

func FuzzPostedForm(f *testing.F) {
	f.Add(exampleText, "sel=arg2+grid_dims&open=160&tab=table&cpu=gfx90a&preload=3")
	f.Add("struct S { char c; long l; }; __global__ void k(S s) {}", "live=8&pick=arg0&set=tab%3Dlaunch")
	f.Add(manyKernels(3), "find=lib&kernel=*&defaults=gfx90a+19+amdpal&held=1")
	f.Fuzz(func(t *testing.T, text, query string) {
		form, _ := url.ParseQuery(query)
		if form.Set("source", text); postForm(site(""), form) == "" {
			t.Error("no reply")
		}
	})
}

func BenchmarkPermalinkPage(b *testing.B) {
	h, link := site(""), linkTo(exampleText, engine.Options{})
	b.ReportAllocs()
	for b.Loop() {
		b.SetBytes(int64(getPage(h, link).Body.Len()))
	}
}

func BenchmarkLiveUpdate(b *testing.B) {
	wide := "define amdgpu_kernel void @k(" + strings.Repeat("i8, i64, ", 999) + "i8, i64) { ret void }"
	slots, err := os.ReadFile("../present/testdata/slots.s")
	if err != nil {
		b.Fatal(err)
	}
	const use = "  global_load_dword v3, v2, s[4:5]\n"
	assembly := strings.Replace(string(slots), use, strings.Repeat(use, 250_000/len(use)), 1)
	for _, c := range []struct{ name, text string }{
		{"small", exampleText}, {"2000 arguments", wide}, {"10000 kernels", manyKernels(10000)}, {"250KB assembly", assembly},
	} {
		b.Run(c.name, func(b *testing.B) {
			h, form := site(""), url.Values{"source": {c.text}, "live": {"16"}}
			b.ReportAllocs()
			for b.Loop() {
				postForm(h, form)
			}
		})
	}
}

func TestPinsStayWithTheirKernel(t *testing.T) {
	const text = "define amdgpu_kernel void @a(i8 %x, ptr %p)\ndefine amdgpu_kernel void @b(i8 %y, ptr %q)"
	for line, kept := range map[string]bool{"1": true, "2": false} {
		html := postForm(site(""), url.Values{"source": {text}, "pin": {"arg0"}, "line": {line}})
		if strings.Contains(html, `name="pin" value="arg0"`) != kept {
			t.Errorf("with the caret on line %s, the pin should be kept: %t", line, kept)
		}
	}
}

func TestLinkTellsCachesThatItDependsOnTheBrowser(t *testing.T) {
	if vary := getPage(site(""), linkTo(manyKernels(1), engine.Options{})).Header().Get("Vary"); vary != "User-Agent" {
		t.Errorf("Vary is %q", vary)
	}
}
