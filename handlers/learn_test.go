package handlers

import (
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"kernmap/course"
	"kernmap/engine/hidden"
	"kernmap/engine/target"
	"kernmap/permalink"
	"kernmap/templates"
)

func postLesson(h http.Handler, name string, form url.Values) string {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/learn/"+name, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	h.ServeHTTP(w, r)
	return w.Body.String()
}

func TestEveryLinkLeadsSomewhereUnderTheSubPath(t *testing.T) {
	h := site("/tools")
	reference := getPage(h, "/reference").Body.String()
	links, seen := regexp.MustCompile(`<a [^>]*?href="([^"#]*)#?([^"]*)"`), map[string]bool{"/": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		page := getPage(h, queue[0])
		if page.Code == http.StatusSeeOther {
			page = getPage(h, strings.TrimPrefix(page.Header().Get("Location"), "/tools"))
		}
		if page.Code != http.StatusOK || strings.Contains(page.Body.String(), `data-severity="error"`) {
			t.Errorf("%s: status %d, or an error on the page", queue[0], page.Code)
		}
		for _, link := range links.FindAllStringSubmatch(page.Body.String(), -1) {
			path, inside := strings.CutPrefix(html.UnescapeString(link[1]), "/tools")
			anchored := reference
			if link[1] == "" {
				anchored = page.Body.String()
			}
			if link[2] != "" && !strings.Contains(anchored, `id="`+link[2]+`"`) || link[1] != "" && !inside {
				t.Errorf("%s links to %s#%s", queue[0], link[1], link[2])
			} else if inside && !seen[path] && !strings.HasPrefix(path, permalink.ComparePath) {
				seen[path], queue = true, append(queue, path)
			}
		}
	}
	for _, lesson := range course.Lessons() {
		if !seen["/learn/"+lesson.Name] {
			t.Errorf("no link leads to the lesson %s", lesson.Name)
		}
	}
}

func TestUnknownLessonOrExample(t *testing.T) {
	for _, path := range []string{"/learn/nothing", "/examples/nothing"} {
		if page := getPage(site(""), path); page.Code != http.StatusNotFound {
			t.Errorf("%s: status %d", path, page.Code)
		}
	}
}

func TestReferenceHasEveryRowOfTheTables(t *testing.T) {
	page := getPage(site(""), "/reference").Body.String()
	row := func(id string) string {
		_, rest, _ := strings.Cut(page, `<tr id="`+id+`">`)
		cells, _, _ := strings.Cut(rest, "</tr>")
		return strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(cells, " ")), " ")
	}
	for _, version := range target.CodeObjects {
		for _, slot := range hidden.Slots(version) {
			wantParts(t, row(slot.Name), slot.Type)
		}
	}
	for _, gpu := range target.GPUs {
		wantParts(t, row(gpu.Name), gpu.Name)
	}
	wantParts(t, row("grid_dims"), "none +64 i16")
	wantParts(t, row("hostcall_buffer"), "+24 +80 ptr", "In v4, unless the module uses printf")
	wantParts(t, row("gfx90a"), "19–24 yes, except the MI210 16 buffer packed in v0 SGPRs 64")
	wantParts(t, row("gfx1250"), "21–24 yes 32 (16 in LLVM 21) architected packed in v0 TTMPs 32")
}

func TestAnswerShowsOnlyForWhatWasHandedIn(t *testing.T) {
	h := site("")
	form := url.Values{"source": {"define amdgpu_kernel void @k(i64 %a, i64 %b, i64 %c, i64 %d, i8 %e)"}, "guess": {"40"}, "live": {"16"}}
	hides := func(when string) {
		t.Helper()
		if reply := postLesson(h, "segment", form); !strings.Contains(reply, `data-mark=""`) || strings.Contains(reply, "goes to 36") {
			t.Errorf("the answer shows %s", when)
		}
	}
	hides("before Check")
	form.Set("reveal", "now")
	reply := postLesson(h, "segment", form)
	wantParts(t, reply, "Right: 40.", "goes to 36")
	form.Set("reveal", regexp.MustCompile(`name="reveal" value="(\w+)"`).FindStringSubmatch(reply)[1])
	form.Set("sel", "arg1")
	wantParts(t, postLesson(h, "segment", form), "Right: 40.")
	form.Set("guess", "41")
	hides("for a new guess")
	form.Set("guess", "40")
	form.Set("cpu", "gfx90a")
	hides("for another GPU")
}

func TestAWrongGuessGetsAHintAndASecondTry(t *testing.T) {
	h := site("")
	form := url.Values{"source": {"define amdgpu_kernel void @k(i64 %a, i64 %b, i64 %c, i64 %d, i8 %e)"}, "live": {"16"}}
	post := func(guess, reveal, want string) {
		t.Helper()
		form.Set("guess", guess)
		form.Set("reveal", reveal)
		reply := postLesson(h, "segment", form)
		form.Set("missed", regexp.MustCompile(`name="missed" value="([^"]*)"`).FindStringSubmatch(reply)[1])
		if wantParts(t, reply, want); strings.Contains(reply, "= 40") != strings.Contains(want, "40") {
			t.Errorf("%q: the sum should show with the answer, and only then", guess)
		}
	}
	post("soon", "now", "does not read as one answer")
	post("36", "now", "Try once more")
	post("36", "now", "Try once more")
	post("4", "", "Hint:")
	post("44", "now", "Not quite: it is 40")
	form.Set("cpu", "gfx90a")
	post("44", "now", "Try once more")
	post("", "now", "It is 40")
}

func TestEnterWithoutTheScriptChecksTheGuess(t *testing.T) {
	h := site("")
	form := url.Values{"source": {"define amdgpu_kernel void @k(i64 %a, i64 %b, i64 %c, i64 %d, i8 %e)"}}
	form.Set("asked", regexp.MustCompile(`name="asked" value="(\w+)"`).FindStringSubmatch(postLesson(h, "segment", form))[1])
	form.Set("guess", "40")
	wantParts(t, postLesson(h, "segment", form), "Right: 40.")
	for name, value := range map[string]string{"guess": "", "live": "16", "pick": "arg0", "set": "tab=", "cpu": "gfx90a"} {
		other := maps.Clone(form)
		other.Set(name, value)
		if !strings.Contains(postLesson(h, "segment", other), `data-mark=""`) {
			t.Errorf("the answer shows with %s=%s", name, value)
		}
	}
}

func TestLessonsTakeAnyText(t *testing.T) {
	const hostile = `define amdgpu_kernel void @k(i32 inreg %"<img src=x>[a](b)${size}", i8 %b)`
	for _, lesson := range course.Lessons() {
		for _, text := range []string{
			"", "hello", hostile, "define void @f() {\n ret void\n}", "define amdgpu_kernel void @k()",
			"__global__ void k(int n) {}", "struct args { int n; };", ".args:\n  - {.offset: 0, .size: 8, .value_kind: by_value}",
		} {
			for _, tab := range []string{"", "steps"} {
				reply := postLesson(site(""), lesson.Name, url.Values{"source": {text}, "reveal": {"now"}, "tab": {tab}, "sel": {"arg0"}, "guess": {`"><img src=x>`}})
				if !strings.HasSuffix(reply, "</html>") || !strings.Contains(reply, `id="question"`) || strings.Contains(reply, "<img src=x") {
					t.Errorf("%s on %q: the page is cut, or holds the text as markup", lesson.Name, text)
				}
			}
		}
	}
}

func BenchmarkLessonKeystroke(b *testing.B) {
	h, form := site(""), templates.SceneFields(course.Lessons()[course.FindLesson("stops")].Parts[2].Scene)
	form.Set("live", "16")
	b.ReportAllocs()
	for b.Loop() {
		postLesson(h, "stops", form)
	}
}
