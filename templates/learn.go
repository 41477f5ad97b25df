package templates

import (
	"net/url"
	"strings"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/engine/diag"
)

// The fields of a lesson's question. RevealField holds RevealNow when the guess is handed in.
// AskedField holds the fingerprint of the kernel that the question was drawn for.
const (
	GuessField  = "guess"
	AskedField  = "asked"
	RevealField = "reveal"
	RevealNow   = "now"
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
	Quiz
	Live bool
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
}

// SceneFields gives the form fields that show a scene. Those that it leaves empty undo the learner's choices.
func SceneFields(scene course.Scene) url.Values {
	fields := url.Values{"source": {scene.Text}, "sel": {scene.Selection}, "open": {""}, "tab": {""}, GuessField: {""}}
	for _, option := range engine.AllOptions() {
		fields.Set(option.Name, option.Get(&scene.Options))
	}
	if scene.Stepping {
		fields.Set("tab", StepsTab)
	}
	return fields
}

// shows reports whether the page is as the scene left it.
func (v *Lesson) shows(scene course.Scene) bool {
	in := v.Input
	sameKernel := in.Text == scene.Text && in.Options.Query().Encode() == scene.Options.Query().Encode()
	sameSelection := scene.Stepping || strings.Join(in.Selection, " ") == scene.Selection
	return sameKernel && sameSelection && in.Stepping == scene.Stepping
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

func (p *Page) lessonURL(name string) string { return p.URL(string(LearnSection) + "/" + name) }

func (p *Page) termURL(anchor string) string { return p.URL(string(ReferenceSection) + "#" + anchor) }
