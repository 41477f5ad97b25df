package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"kernmap/course"
)

func scene(n int) string { return fmt.Sprintf(".parts section:nth-child(%d) .scene", n) }

// inView reports whether the first element on show that matches is what the eye meets at its middle.
func inView(p *Page, selector string) bool {
	p.T.Helper()
	return Eval[bool](p, `(e => {
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(`+visible+`[0])`, selector)
}

func TestWholeCourseOnALaptopAndAPhone(t *testing.T) {
	answers := []string{"39", "offset 24 in memory", "40", "88", "2", "s6", "s10", "s12", "56", "5", "20"}
	for _, size := range [][2]int64{{1366, 650}, {390, 844}} {
		p := Start(t, Site{SubPath: "/tools"})
		p.Resize(size[0], size[1])
		p.Go("/learn")
		p.Follow("main .primary")
		for i, lesson := range course.Lessons() {
			p.Expect("h1", lesson.Title)
			for j, part := range lesson.Parts {
				p.Click(scene(j + 1))
				p.Expect(".parts .current h2", part.Heading)
				if Eval[bool](p, `(notes => notes?.scrollHeight > notes?.clientHeight)(document.querySelector(".notes"))`) {
					t.Errorf("%s at %d px: the notes are cut off", part.Heading, size[0])
				}
				if i < course.FindLesson("registers") && strings.Contains(p.Text(".answer"), "s[") {
					t.Errorf("%s names a register before the lesson on them", part.Heading)
				}
				if part.Scene.Selection != "" && !inView(p, ".cell.on") {
					t.Errorf("%s at %d px: the selected field is out of view", part.Heading, size[0])
				}
			}
			p.Fill("#guess", answers[i])
			p.Click("#check")
			p.Expect("#marking", "Right")
			if !inView(p, "#marking b") {
				t.Errorf("%s at %d px: the mark is out of view", lesson.Name, size[0])
			}
			p.Click("#show-change")
			p.Expect("#question", "The change is made")
			if p.Count("#ask, #guess") != 0 {
				t.Errorf("%s asks again after the change", lesson.Name)
			}
			p.Follow("[rel=next]")
		}
		p.Expect("h1", "Examples")
	}
}

func TestQuestionIsMarkedAgainstTheEditedKernel(t *testing.T) {
	p := Open(t, "/learn/segment")
	p.Paste("", "define amdgpu_kernel void @mine(<8 x i32> %wide, i8 %flag) {\n  ret void\n}")
	p.Expect(".map", "wide", "flag")
	p.Fill("#guess", "24")
	p.Press(kb.Enter)
	p.Expect("#marking", "Try once more", "Find where the last argument ends")
	p.Audit()
	p.Fill("#guess", "36")
	p.Press(kb.Enter)
	p.Expect("#marking", "Not quite: it is 40.", "36 + 4 + 0 = 40")
	p.Fill("#guess", "0x28")
	if got := p.Text("#marking"); !strings.HasPrefix(got, "Hint:") {
		t.Errorf("a new guess is marked before it is handed in: %q", got)
	}
	p.Press(kb.Enter)
	p.Expect("#marking", "Right")
	p.Click("#show-change")
	p.Expect(".inspector", "scale", "bytes 40 to 47")
	p.Expect(".lesson-source", "before the edit")
	p.Click(scene(1))
	p.Expect(".lesson-source", "The same kernel in HIP", "short *out")
	p.Fill("#guess", "1")
	p.Press(kb.Enter)
	p.Click("#give-up")
	p.Expect("#marking", "It is 24.")

	p.Paste("", "define amdgpu_kernel void @mine(%nope %x)")
	p.Expect(".failure", "%nope", "stale")
	p.Expect("#ask", "waits")
	p.Audit()
}

func TestPictureOfTheGridFollowsTheButtonsAndTheLaunch(t *testing.T) {
	p := openLaptop(t, "/learn/kernel")
	for i, want := range []int{0, 12, 4, 1, 2} {
		if p.Click(scene(i + 1)); p.Count(".workgroup .on") != want {
			t.Errorf("button %d lights %d work-items, want %d", i+1, p.Count(".workgroup .on"), want)
		}
	}
	p.Expect(".workgroup .on", "i=10", "i=11")
	p.Paste("", "__global__ void k(int n) {}\nvoid run() { k<<<2, 7>>>(9); }")
	p.Expect(".launch-grid", "2 workgroups of 7 work-items, 14 in all")
	p.Paste("", "__global__ void k(int n) {}\nvoid run() { k<<<4096, 256>>>(9); }")
	p.Expect(".picture", "has room for")
}

func TestDefinitionOpensBesideItsTerm(t *testing.T) {
	p := openLaptop(t, "/learn/registers")
	p.Click(scene(3))
	p.Expect(".strip", "workgroup")
	for _, term := range []string{".parts [popovertarget=term-wave]", ".parts [popovertarget=term-work-item]", ".counts .term"} {
		_, y := p.Middle(term)
		p.Click(term)
		if _, below := p.Middle(".definition b"); !inView(p, ".definition p") || below < y || below > y+60 {
			t.Errorf("%s is at %v, and its definition at %v", term, y, below)
		}
		p.Press(kb.Escape)
		if p.Count(".definition") != 0 {
			t.Errorf("Esc leaves the definition of %s open", term)
		}
	}
}

func TestLoadsAreAnnotatedBesideTheirMap(t *testing.T) {
	p := openLaptop(t, "/learn/loads")
	p.Click(scene(4))
	p.Expect(".inspector", "group_size_x", "by line 3")
	p.Wait(InEditor("") + `.textContent.includes("group_size_x")`)
}

func TestBugShowsOnBothMapsUntilItIsMended(t *testing.T) {
	p := openLaptop(t, "/learn/bug")
	p.Click(scene(2))
	if got := p.Text(".cell.on > b"); got != "factor factor" {
		t.Errorf("the selected fields are %q", got)
	}
	broken := p.Count(".verdict[data-verdict=host]")
	if p.Click(scene(4)); broken != 1 || p.Count(".verdict[data-verdict=host]") != 0 {
		t.Errorf("the verdict should be a mismatch only before the fix, and is now %q", p.Text(".verdict"))
	}
}

func TestLessonKeepsEditsThroughHistoryAndHandsThemToExplore(t *testing.T) {
	p := Open(t, "/learn/preloading")
	p.Paste("", axpy)
	p.Choose("cpu", "gfx90a")
	p.Fill("#guess", "s3")
	kept := func(when string) {
		t.Helper()
		p.Wait(`document.querySelector("#source")?.value == %q && !document.querySelector("[data-pending]")`, axpy)
		p.Expect(".counts", "11 of 16 user SGPRs")
		if p.Value("#guess") != "s3" {
			t.Errorf("the guess is lost %s", when)
		}
	}
	p.Reload()
	kept("by a reload")
	p.Click(scene(2))
	Eval[bool](p, `(history.back(), true)`)
	kept("by Back")
	Eval[bool](p, `(history.forward(), true)`)
	p.Wait(`document.querySelector(".current h2")?.textContent.includes("hardware")`)
	Eval[bool](p, `(history.back(), true)`)
	kept("by Back after Forward")
	p.Follow(".parts p a")
	p.Expect(":target h2", "GPUs")
	Eval[bool](p, `(history.back(), true)`)
	kept("by a visit to the reference")
	p.Follow("#to-explore")
	p.Expect(".workbench .counts", "11 of 16 user SGPRs")
}

func TestLessonByKeyboard(t *testing.T) {
	p := Open(t, "/learn/segment")
	tabTo := func(selector string) {
		t.Helper()
		for range 40 {
			if p.Press(kb.Tab); Eval[bool](p, `document.activeElement.matches(%q)`, selector) {
				return
			}
		}
		t.Fatalf("Tab never reaches %s", selector)
	}
	tabTo(scene(3))
	p.Press(kb.Enter)
	p.Expect(".stepper", "2 of 3")
	tabTo("#guess")
	p.Press("24")
	p.Press(kb.Enter)
	tabTo("#show-change")
	p.Press(kb.Enter)
	if !Eval[bool](p, `!!document.activeElement.closest("#question")`) {
		t.Error("the focus left the question")
	}
	tabTo("#toggle-steps")
	p.Press(kb.Enter)
	tabTo(".cell")
	p.Press(kb.ArrowRight + kb.ArrowRight)
	p.Expect(".stepper", "2 of 5")
	tabTo("#step-next")
	p.Press(kb.Enter)
	p.Press(kb.Enter)
	p.Expect(".stepper", "4 of 5", "count")
}

func TestLessonWithoutScripts(t *testing.T) {
	p := Start(t, Site{})
	p.DisableScripts()
	p.Go("/learn/launch")
	p.Follow(scene(3))
	p.Expect(".cell[data-f=block_count_x] samp", "04 00 00 00")
	p.Go("/learn/segment")
	p.Fill("#source", "define amdgpu_kernel void @mine(<8 x i32> %wide, i8 %flag) {\n  ret void\n}")
	p.Fill("#guess", "40")
	p.Follow("#check")
	p.Expect("#marking", "Right")
	p.Wait(`document.activeElement.id == "marking"`)
	p.Follow("#toggle-steps")
	p.Follow("#step-next")
	p.Expect(".stepper", "2 of 2", "wide ends at 32", "complete: 36 bytes")
	p.Follow("[rel=next]")
	p.Follow("[rel=prev]")
	p.Expect("h1", "The segment")
}

func TestStepThroughOnExplore(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", axpy)
	openTab(p, "steps")
	drawn := func(id string) bool {
		return Eval[bool](p, `getComputedStyle(`+visible+`[0].firstChild).opacity == 1`, ".cell[data-f="+id+"]")
	}
	p.Expect(".stepper", "1 of 3", "13 of 14 SGPRs left")
	if !drawn("arg0") || drawn("arg1") {
		t.Error("the map should hold only the first argument")
	}
	p.Click("#step-next")
	p.Expect(".stepper", "skip 4", "s[4:5]", "10 of 14 SGPRs left")
	if got := fmt.Sprint(p.Count(".slots .spent"), p.Count(".slots .padding"), p.Count(".slots .taken"), p.Count(".slots .free")); got != "1 1 2 10" {
		t.Errorf("spent, wasted, taken and free: %s", got)
	}
	p.Audit()
	p.Resize(390, 844)
	p.Click("#step-next")
	p.Expect(".stepper", "3 of 3", "complete: 20 bytes")
	if !drawn("arg2") || !inView(p, ".cell.on") || !inView(p, "#step-back") {
		t.Error("on a phone the last argument and the buttons should be in view together")
	}
	p.Follow(".step-lessons a")
	p.Expect("h1", "The segment")
}

func TestEveryExampleOpensInOneClick(t *testing.T) {
	p := Start(t, Site{SubPath: "/tools"})
	for _, shelf := range course.Gallery {
		for _, example := range shelf.Examples {
			p.Go("/examples")
			p.Follow(`a[href$="/` + example.Name + `"]`)
			if maps := Eval[int](p, `document.querySelectorAll(".map.bytes16").length`); maps != len(example.Sides) || strings.Contains(example.View, "sel=") && p.Count(".cell.on") == 0 {
				t.Errorf("%s opens with %d maps, and %d cells selected", example.Name, maps, p.Count(".cell.on"))
			}
		}
	}
}

func TestTermsLeadToTheReferenceAndOnToALesson(t *testing.T) {
	p := Open(t, "/")
	p.Click(".cell[data-f=grid_dims]")
	p.Follow(".inspector .term")
	p.Expect(":target", "grid_dims", "+64")
	p.Go("/")
	p.Follow(".counts .term")
	p.Expect(":target dt", "User SGPR")
	p.Follow(":target .to-lesson")
	p.Expect("h1", "User and system SGPRs")
}
