package browsertest

import (
	"slices"
	"strings"
	"testing"

	"kernmap/course"
)

// expectInView fails unless the middle of the first match is what the user sees there.
func expectInView(p *Page, selector string) {
	p.T.Helper()
	p.Wait(`(e => {
		const box = e?.getBoundingClientRect();
		return !!e && e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(`+visible+`[0])`, selector)
}

func TestSelectionComesIntoViewOnMapAndTable(t *testing.T) {
	p := openLaptop(t, "/")
	openTab(p, "table")
	for _, question := range []string{"0xe8", "0", "0xc0", "0x118", "grid_dims"} {
		p.Fill("#lookup-query", question)
		t.Log(question, p.Text("#lookup-answer"))
		expectInView(p, ".cell.on")
		expectInView(p, ".fields .on")
	}
	for _, id := range []string{"arg0", "grid_dims"} {
		p.Click(".cell[data-f=" + id + "]")
		expectInView(p, ".cell.on")
		expectInView(p, ".fields .on")
	}
}

func TestUnreadFieldIsNotSaidToBeLoaded(t *testing.T) {
	p := openLaptop(t, "/")
	p.Fill("#lookup-query", "hidden_group_size_y")
	text := Eval[string](p, `document.querySelector(".inspector").textContent`)
	if !strings.Contains(text, "not read") || strings.Contains(text, "code loads it") || strings.Contains(text, "Read from") {
		t.Errorf("the inspector says %q", text)
	}
}

func TestDumpTakesTheLaunchsPlaceOnTheMap(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", "define amdgpu_kernel void @k(i32 inreg %n, {i16, i16} %pair, i32 %last) {\n  ret void\n}\n")
	openTab(p, "launch")
	p.Fill("#launch-values", "n=7 last=9")
	p.Expect(".cell[data-f=arg0] samp", "7")
	openTab(p, "decode")
	p.Fill("#dump", "e8 03 00 00 05 00 2a 00")
	p.Expect(".cell[data-f=arg0] samp", "1000")
	p.Expect(".cell[data-f=arg1] samp", "5", "42")
	p.Expect(".strip samp", "000003e8")
	if p.Count(".cell[data-f=arg2] samp") > 0 {
		t.Error("a field past the dump's end has a value")
	}
}

func TestGridUnitMenuReturnsToItsFirstEntry(t *testing.T) {
	for _, path := range []string{"/", "/learn/" + launchLesson()} {
		p := openLaptop(t, path)
		if path == "/" {
			openTab(p, "launch")
		}
		p.Choose("grid-unit", "blocks")
		p.Choose("grid-unit", "")
		if got := Eval[string](p, `document.querySelector("#launch-grid-unit").selectedOptions[0]?.text ?? ""`); !strings.HasPrefix(got, "work-items") {
			t.Errorf("%s: the menu shows %q", path, got)
		}
	}
}

func launchLesson() string {
	lessons := course.Lessons()
	return lessons[slices.IndexFunc(lessons, func(lesson *course.Lesson) bool { return lesson.Launch })].Name
}

func TestStepOutlivesAnEditAndAnEmbed(t *testing.T) {
	p := openLaptop(t, "/")
	openTab(p, "steps")
	for range 4 {
		p.Click("#step-next")
	}
	retype(p, "i8", 1, "32")
	p.Expect(".step-buttons", "5 of ")

	p.Click("#share-button")
	p.Go(strings.Replace(p.Value("#share-link"), "/k/", "/embed/k/", 1))
	p.Expect(".step-buttons", "5 of ")
	p.Click("#step-next")
	p.Expect(".step-buttons", "6 of ")
}
