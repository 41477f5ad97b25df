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
			if lesson.Bench == GridBench || lesson.Bench == LauncherBench { // these draw nothing that is estimated from source
				_, unsure = k.Doubt(layout.TopicArguments)
			} else if len(k.Notes) > 0 {
				t.Errorf("%s: %v", part.Heading, k.Notes)
			}
			if unsure || k.LaunchFault() != nil {
				t.Errorf("%s: %v %v %v", part.Heading, k.Doubts, k.Notes, k.LaunchFault())
			}
			for id := range strings.FieldsSeq(part.Scene.Selection) {
				if k.Field(id) == nil {
					t.Errorf("%s selects %s, which the kernel lacks", part.Heading, id)
				}
			}
		}
		if _, err := lesson.Paragraphs(); err != nil {
			t.Errorf("%s: %v", lesson.Name, err)
		}
	}
}

func TestNoNumberIsWrittenIntoTheProse(t *testing.T) {
	number := regexp.MustCompile(`\b(\d+|s\d+|s\[)`)
	for _, lesson := range Lessons() {
		all := []Prose{lesson.Question.Ask, lesson.Question.Hint, lesson.Question.Why, lesson.Question.WhyNone}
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

func TestEachButtonSelectsWhatItNames(t *testing.T) {
	// The fields behind the buttons that name none outright.
	described := map[string]string{
		"Sort the members": "tile", "Show where the block starts": "block_count_x", "Show these fields": "block_count_x",
		"Launch as HIP does": "block_count_x", "Mark the arguments inreg": "out", "Step through it": "out",
		"Show the unmarked argument": "rows", "Put a struct second": "shape", "Build as v4": "global_offset_x",
	}
	for _, lesson := range Lessons() {
		for _, part := range lesson.Parts {
			ids := strings.Fields(part.Scene.Selection)
			if len(ids) == 0 {
				continue
			}
			k := mustKernel(t, part.Scene)
			f := k.Field(ids[0])
			named := slices.Contains(strings.Fields(part.Button), f.Label) || described[part.Button] == f.Label
			if _, next, ok := strings.Cut(part.Button, "padding before "); ok {
				named = f.Kind == layout.Padding && findField(k.Layout, next).Offset == f.End()
			}
			if !named {
				t.Errorf("%q selects %s", part.Button, f.Label)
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
		"kernel": "39 39 39 39 39", "loads": "s10 s10 s10 s10", "bug": "24 24 24 20",
		"segment": "24 24 24 24", "structs": "48 48 40 40", "hidden": "88 none 88 88", "launch": "2 2 2",
		"registers": "s4 s4 s4 s6 s6", "preloading": "none s[12:13] s[12:13] s[12:13]", "stops": "16 16 40 56", "targets": "6 4 6 5",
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

func TestAnswersDoTheirSums(t *testing.T) {
	for name, want := range map[string]string{
		"kernel": "4 × 8 + 7 = 39", "segment": "16 + 4 + 4 = 24", "structs": "32 + 8 + 0 = 40", "hidden": "24 + 64 = 88",
		"launch": "700 = 2 × 256 + 188", "registers": "2 for dispatch_ptr + 2 for queue_ptr + 2 for kernarg_segment_ptr = 6",
		"loads": "(16 − 8) ÷ 4 = 2", "preloading": "2 + 10 = 12", "stops": "14 × 4 = 56", "targets": "16 − 5 = 11", "bug": "16 + 4 + 0 = 20",
	} {
		parts := lesson(name).Parts
		if posed, err := pose(name, parts[len(parts)-1].Scene); err != nil || !strings.Contains(words(posed.Why), want) {
			t.Errorf("%s: no %q in %+v, %v", name, want, posed, err)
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
		{"preloading", "define amdgpu_kernel void @k(i32 inreg %a) #0", "undetermined"},
		{"registers", "define amdgpu_kernel void @k(i32 %a) {\n ret void\n}", "amdgpu-no-queue-ptr"},
		{"kernel", "__global__ void k(int n) {}", "a launch"},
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
		{"24", Right, []string{"24", " 24 ", "0x18", "24 bytes", "Byte 24.", "024", "offset 24 in memory", "16 + 4 + 4 = 24", "24 (0x18)", "24B", "it's 24", "scale2 is at 24", "s[0:1] + 0x18"}},
		{"24", Wrong, []string{"20", "s24", "none", "in memory", "24 + 4 = 28", "offset 20 in memory"}},
		{"24", Unreadable, []string{"soon", "20 or 24", "-24", "2.4", "not 24", "24 bits", "20, 24", "99999999999999999999"}},
		{"24", NoGuess, []string{"", " "}},
		{"s[12:13]", Right, []string{"s12", "S12", "12", "s[12:13]", "s12 and s13", "s12-s13", "SGPR 12", "SGPRs 12-13", "s12, not memory", "s12, from offset 40"}},
		{"s[12:13]", Wrong, []string{"s13", "ttmp12", "s[12:15]", "s[11:13]", "s12-s15", "v12", "s12[7:0]", "memory, at offset 12"}},
		{"s[12:13]", Unreadable, []string{"s12 or s13", "not s12"}},
		{"s4[15:8]", Right, []string{"s4", "s4[15:8]"}},
		{"s4[15:8]", Wrong, []string{"s4[7:0]", "s[4:5]"}},
		{"2", Right, []string{"two", "2 groups"}},
		{"0", Right, []string{"none", "zero"}},
		{"ttmp9", Right, []string{"ttmp9"}},
		{None, Right, []string{"None", "in memory", "“none”", "not preloaded", "it stays in memory at offset 40"}},
		{None, Wrong, []string{"0"}},
	} {
		for _, guess := range test.guesses {
			if got := (&Posed{Answer: test.answer, AsksForRegister: test.answer[0] > '9'}).Mark(guess); got != test.mark {
				t.Errorf("%q for %s is %s, want %s", guess, test.answer, got, test.mark)
			}
		}
	}
}

func TestPictureFollowsTheLaunch(t *testing.T) {
	for text, want := range map[string]Grid{
		"k<<< 2 ,64 >>> (100, p)": {2, 64, 100}, "k<<<2, 3>>>(n, p)": {2, 3, 6}, "k<<<2, 3>>>(1.5)": {2, 3, 6},
		"k<<<0, 3>>>(1)": {}, "k<<<010, 3>>>(1)": {}, "k<<<blocks, 3>>>(1)": {}, "k<<<999999999, 999999999>>>(1)": {},
	} {
		if got, err := ReadGrid(text); got != want || (err != nil) != (want == Grid{}) {
			t.Errorf("%s: %v, %v", text, got, err)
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
