package course

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
)

func words(runs []Run) string {
	var text strings.Builder
	for _, run := range runs {
		text.WriteString(run.Text)
	}
	return text.String()
}

func mustKernel(t *testing.T, scene Scene) *engine.Kernel {
	t.Helper()
	k, err := scene.Kernel()
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func lesson(name string) *Lesson { return Lessons()[FindLesson(name)] }

func TestEverySceneIsCertainAndHasItsFacts(t *testing.T) {
	for _, lesson := range Lessons() {
		for _, part := range lesson.Parts {
			k := mustKernel(t, part.Scene)
			unsure := slices.ContainsFunc(k.Doubts, func(doubt layout.Doubt) bool { return doubt.Topic != layout.TopicScratch })
			if unsure || len(k.Notes) > 0 || k.LaunchFault() != nil {
				t.Errorf("%s: %v %v %v", part.Heading, k.Doubts, k.Notes, k.LaunchFault())
			}
			for id := range strings.FieldsSeq(part.Scene.Selection) {
				if k.Field(id) == nil {
					t.Errorf("%s selects %s, which the kernel lacks", part.Heading, id)
				}
			}
			if _, err := part.Paragraph(); err != nil {
				t.Errorf("%s: %v", part.Heading, err)
			}
		}
	}
}

func TestNoNumberIsWrittenIntoTheProse(t *testing.T) {
	number := regexp.MustCompile(`\b(\d+|s\d+|s\[)`)
	for _, lesson := range Lessons() {
		all := []Prose{lesson.Question.Ask, lesson.Question.Why, lesson.Question.WhyNone}
		for _, part := range lesson.Parts {
			all = append(all, part.Text)
		}
		for _, prose := range all {
			if found := number.FindString(os.Expand(string(prose), func(string) string { return "" })); found != "" {
				t.Errorf("%s: %q should be a fact in %q", lesson.Name, found, prose)
			}
		}
	}
}

func TestEachStopIsTheOneThatItsPartNames(t *testing.T) {
	for i, want := range []layout.Cause{layout.NotAsked, layout.PassedByRef, layout.AllPreloaded, layout.OverBudget} {
		part := lesson("stops").Parts[i]
		if stop := mustKernel(t, part.Scene).Preload.Stop; stop.Cause != want {
			t.Errorf("%s: %+v", part.Heading, stop)
		}
	}
}

func TestWhatTheLastLessonSaysOfOtherTargets(t *testing.T) {
	for cpu, want := range map[string]int{"gfx1100": 0, "gfx1250": 8} {
		k := mustKernel(t, Scene{Text: spread, Options: engine.Options{CPU: cpu}})
		if got := k.Summary().PreloadedArguments; got != want || k.Field("arg7").Offset != 56 {
			t.Errorf("%s preloads %d, want %d", cpu, got, want)
		}
	}
}

func pose(name string, scene Scene) (*Posed, error) {
	d, err := engine.Open([]byte(scene.Text), scene.Options)
	if err != nil {
		return nil, err
	}
	first, err := d.First()
	if err != nil {
		return nil, err
	}
	return lesson(name).Question.Pose(d, first)
}

// The answers are those after each part. The conformance tests hold the same changed kernels against llc.
func TestAnswers(t *testing.T) {
	for name, want := range map[string]string{
		"segment": "24 24 24 24", "structs": "48 48 40 40", "hidden": "88 none 88 88", "launch": "2 2 2",
		"registers": "s4 s4 s6", "preloading": "none s[12:13] s[12:13] s[12:13]", "stops": "16 16 40 56", "targets": "5 5 5 4",
	} {
		var got []string
		for _, part := range lesson(name).Parts {
			posed, err := pose(name, part.Scene)
			if err != nil {
				t.Fatalf("%s: %v", part.Heading, err)
			}
			got = append(got, posed.Answer)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", name, got, want)
		}
	}
}

func TestQuestionFollowsTheLearnersKernel(t *testing.T) {
	for _, test := range []struct{ text, ask, answer string }{
		{"define amdgpu_kernel void @k() {\n ret void\n}", "does scale start", "8"},
		{"define amdgpu_kernel void @k(<4 x i32> %v, i8 %b)", "", "24"},
		{"define amdgpu_kernel void @\"a(b\"(ptr addrspace(1) %\"x)\" ; last (one)\n) {\n ret void\n}", "", "16"},
		{"define void @f(i32 %a) {\n ret void\n}\ndefine amdgpu_kernel void @k(i32 %count, double %scale, i8 %scale2) {\n ret void\n}", "does scale3 start", "24"},
		{"```llvm\r\n> define amdgpu_kernel void @k(i64 %a,\u00a0i64 %b) {\r\n> ret void\r\n> }\r\n```", "", "24"},
	} {
		posed, err := pose("segment", Scene{Text: test.text})
		if err != nil || posed.Answer != test.answer || !strings.Contains(words(posed.Ask), test.ask) {
			t.Errorf("%q: %+v, %v; want %s", test.text, posed, err, test.answer)
		}
	}
}

func TestQuestionIsNotMarkedWithoutACertainAnswer(t *testing.T) {
	for _, test := range []struct{ lesson, text, cause string }{
		{"segment", "__global__ void k(int n) {}", "LLVM IR"},
		{"segment", "define void @f(i32 %a) {\n ret void\n}", "a kernel"},
		{"registers", "define amdgpu_kernel void @k(i32 %a) #0", "undetermined"},
		{"launch", "define amdgpu_kernel void @k(i32 %n) \"amdgpu-no-implicitarg-ptr\" {\n ret void\n}", "group_size_x"},
	} {
		if posed, err := pose(test.lesson, Scene{Text: test.text}); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%q: %+v, %v", test.text, posed, err)
		}
	}
}

func TestMarks(t *testing.T) {
	for _, test := range []struct {
		answer  string
		mark    Mark
		guesses []string
	}{
		{"24", Right, []string{"24", " 24 ", "0x18", "24 bytes", "Byte 24.", "024"}},
		{"24", Wrong, []string{"20", "s24", "none"}},
		{"24", Unreadable, []string{"soon", "20 or 24", "-24", "2.4", "99999999999999999999"}},
		{"24", NoGuess, []string{"", " "}},
		{"s[12:13]", Right, []string{"s12", "S12", "12", "s[12:13]"}},
		{"s[12:13]", Wrong, []string{"s13", "ttmp12"}},
		{"ttmp9", Right, []string{"ttmp9"}},
		{None, Right, []string{"None", "in memory", "“none”"}},
		{None, Wrong, []string{"0"}},
	} {
		for _, guess := range test.guesses {
			if got := (&Posed{Answer: test.answer}).Mark(guess); got != test.mark {
				t.Errorf("%q for %s is %s, want %s", guess, test.answer, got, test.mark)
			}
		}
	}
}

func FuzzQuestion(f *testing.F) {
	for i, lesson := range Lessons() {
		f.Add(uint8(i), lesson.Parts[0].Scene.Text, "s[4:5]")
	}
	f.Fuzz(func(t *testing.T, index uint8, text, guess string) {
		posed, err := pose(Lessons()[int(index)%len(Lessons())].Name, Scene{Text: text})
		if err != nil {
			return
		}
		if posed.Mark(guess); posed.Mark(posed.Answer) != Right {
			t.Errorf("the answer %q is not marked right", posed.Answer)
		}
	})
}
