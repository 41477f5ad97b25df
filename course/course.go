// Package course holds what teaches the ABI: lessons, their questions, the gallery
// of examples and the glossary. Every number in a lesson is asked of the engine.
package course

import (
	"slices"
	"sync"

	"kernmap/engine"
)

// Lesson is one short page: a few parts, each with a scene for the map, and a question.
type Lesson struct {
	// Name is the last part of its address.
	Name, Title, Summary string
	Bench                Bench
	// Registers, Options and Launch say what the page shows beside the editor and the map.
	Registers, Options, Launch bool
	Parts                      []Part
	Question                   Question
}

// Bench is what a lesson draws under its editor. The usual one is the map of the segment.
type Bench string

// The other benches.
const (
	GridBench     Bench = "grid"     // the workgroups and work-items of the text's launch
	CodeBench     Bench = "code"     // the map, under an editor with room for instructions
	LauncherBench Bench = "launcher" // the map of the text's struct above that of its kernel
)

// Part is a paragraph about a scene.
type Part struct {
	Heading string
	Text    Prose
	// Button is the label of the button that puts the scene on the map.
	Button string
	Scene  Scene
}

// Scene is a kernel as a page shows it.
type Scene struct {
	Text    string
	Options engine.Options
	// Source is the same kernel in HIP, where the text is in another language.
	Source string
	Spot   Spot
	// Selection holds the IDs of the selected fields, with spaces between them.
	Selection string
	// Stepping shows the step-through in place of the inspector.
	Stepping bool
}

// Lessons lists the course in order.
var Lessons = sync.OnceValue(func() []*Lesson {
	return []*Lesson{
		kernelLesson(), segmentLesson(), structsLesson(), hiddenLesson(), launchLesson(),
		registersLesson(), loadsLesson(), preloadingLesson(), stopsLesson(), targetsLesson(), bugLesson(),
	}
})

// FindLesson gives the index of a lesson, or -1.
func FindLesson(name string) int {
	return slices.IndexFunc(Lessons(), func(lesson *Lesson) bool { return lesson.Name == name })
}

// Kernel answers for the scene.
func (s Scene) Kernel() (*engine.Kernel, error) {
	_, k, err := openFirst([]byte(s.Text), s.Options)
	return k, err
}

func openFirst(data []byte, options engine.Options) (*engine.Document, *engine.Kernel, error) {
	d, err := engine.Open(data, options)
	if err != nil {
		return nil, nil, err
	}
	i, err := d.First()
	if err != nil {
		return nil, nil, err
	}
	k, err := d.Kernel(i)
	return d, k, err
}

// Launcher answers for the struct in the scene's text, as the host lays it out.
func (s Scene) Launcher() (*engine.Document, *engine.Kernel, error) {
	return openFirst([]byte(s.Text), engine.Options{Kind: engine.Host})
}

// Paragraphs gives each part's text with the numbers of its own scene, whatever the learner has since edited.
// A term from an earlier lesson leads to its definition where it is first used, since a learner may start here.
func (l *Lesson) Paragraphs() ([][]Run, error) {
	var unused []int
	for i, term := range Glossary {
		if FindLesson(term.Lesson) < FindLesson(l.Name) {
			unused = append(unused, i)
		}
	}
	all := make([][]Run, len(l.Parts))
	for i, part := range l.Parts {
		k, err := part.Scene.Kernel()
		if err != nil {
			return nil, err
		}
		runs, err := part.Text.Runs(facts{part.Scene, k})
		if err != nil {
			return nil, err
		}
		all[i], unused = withTerms(runs, unused)
	}
	return all, nil
}

func (s Scene) selecting(ids string) Scene {
	s.Selection = ids
	return s
}

func (s Scene) steppingFrom(id string) Scene {
	s.Selection, s.Stepping = id, true
	return s
}

// inferred runs the attributor first, as an optimising clang does, so that a kernel needs no list of attributes.
func inferred(text, source string) Scene {
	return Scene{Text: text, Source: source, Options: engine.Options{Infer: true}}
}
