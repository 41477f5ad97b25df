package templates

import (
	"net/url"
	"slices"
	"strings"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
)

// The fields of a lesson's question. RevealField holds RevealNow when the guess is handed in.
// AskedField holds the fingerprint of the kernel that the question was drawn for, MissedField those of
// the kernel and the first wrong guess, and ChangedField that of the kernel which "Make the change" gave.
const (
	GuessField   = "guess"
	AskedField   = "asked"
	MissedField  = "missed"
	ChangedField = "changed"
	RevealField  = "reveal"
	RevealNow    = "now"
)

// The fields that carry a scene's Source and Spot.
const (
	SourceField = "hip"
	SpotField   = "spot"
)

// StepsTab is the ID of the step-through.
const StepsTab = "steps"

// SteppingField is posted while the step-through is on show. Without it, that starts from its first step.
const SteppingField = "stepping"

// Lesson is a lesson's page, with the kernel as the learner has edited it.
type Lesson struct {
	*course.Lesson
	Page  Page
	Index int
	// Paragraphs has the text of each part.
	Paragraphs [][]course.Run
	Input      *Input
	// LastGood, beside an error, is the input with the last text that had an answer.
	LastGood *Input
	// Source and Spot are those of the scene that was last shown.
	Source   string
	Spot     course.Spot
	Launcher Launcher
	Quiz
	Live bool
}

// Launcher is the struct in the editor, held against the kernel there.
type Launcher struct {
	Struct  *engine.Kernel
	Outcome diff.Outcome
	Error   *diag.Diagnostic
}

// beside gives the struct as an input that shares the kernel's selection.
func (l Launcher) beside(kernel *Input) *Input {
	in := *kernel
	in.Kernel, in.Label = l.Struct, "Launcher"
	return &in
}

// Quiz is a lesson's question, with the learner's guess.
type Quiz struct {
	Guess string
	// HandedIn says that this very request handed the guess in.
	HandedIn bool
	// One of Posed and NoQuestion is set.
	Posed      *course.Posed
	NoQuestion *diag.Diagnostic
	// Revealed is the value of RevealField once the guess has its Mark, and "" until then.
	Revealed string
	// Asked is the value of AskedField.
	Asked string
	Mark  course.Mark
	// Missed is the value of MissedField. Hinting says that the learner has the hint, and a second try to come.
	Missed  string
	Hinting bool
	// Changed is the fingerprint of Posed's scene. Done says that the editor holds that scene, so nothing is asked.
	Changed string
	Done    bool
}

// SceneFields gives the form fields that show a scene. Those that it leaves empty undo the learner's choices.
func SceneFields(scene course.Scene) url.Values {
	fields := url.Values{"source": {scene.Text}, "sel": {scene.Selection}, "open": {""}, "tab": {""}, SpotField: {string(scene.Spot)}}
	for _, name := range []string{GuessField, MissedField, ChangedField} {
		fields.Set(name, "")
	}
	if scene.Source != "" {
		fields.Set(SourceField, scene.Source)
	}
	for _, option := range engine.AllOptions() {
		fields.Set(option.Name, option.Get(&scene.Options))
	}
	if scene.Stepping {
		fields.Set("tab", StepsTab)
	}
	return fields
}

// makingTheChange is the value of the button that shows the question's change.
func (v *Lesson) makingTheChange() string {
	fields := SceneFields(v.Posed.Scene)
	fields.Set(ChangedField, v.Changed)
	return fields.Encode()
}

// inEditor is the input that the editor annotates. The first lesson has no map for such notes to refer to.
func (v *Lesson) inEditor() *Input {
	in := *v.Input
	if v.Bench == course.GridBench {
		in.Kernel = nil
	}
	return &in
}

func (v *Lesson) sourceCaption() string {
	if slices.ContainsFunc(v.Parts, func(part course.Part) bool { return part.Scene.Text == v.Input.Text }) {
		return "The same kernel in HIP"
	}
	return "In HIP, before the edit"
}

// bytesOnly reports whether the lesson comes before any word of registers.
func (v *Lesson) bytesOnly() bool { return !v.Registers && v.Bench != course.CodeBench }

// shows reports whether the page is as the scene left it.
func (v *Lesson) shows(scene course.Scene) bool {
	in := v.Input
	sameKernel := in.Text == scene.Text && in.Options.Query().Encode() == scene.Options.Query().Encode()
	if in.Stepping || scene.Stepping {
		return sameKernel && in.Stepping == scene.Stepping
	}
	return sameKernel && strings.Join(in.Selection, " ") == scene.Selection && v.Spot == scene.Spot
}

// carriedOptions lists the options that are set, but have no control on this lesson's page.
func (v *Lesson) carriedOptions() []engine.Option {
	var carried []engine.Option
	for _, option := range engine.AllOptions() {
		controlled := false
		switch option.Name {
		case "kernel":
			controlled = true
		case "cpu", "llvm", "code-object", "preload", "infer", "os", "kind":
			controlled = v.Options
		case "grid", "group", "grid-unit", "values":
			controlled = v.Launch
		}
		if !controlled && option.Get(&v.Input.Options) != "" {
			carried = append(carried, option)
		}
	}
	return carried
}

func (p *Page) lessonURL(name string) string { return p.URL(LearnSection + "/" + name) }
