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
	// Registers, Options and Launch say what the page shows beside the editor and the map.
	Registers, Options, Launch bool
	Parts                      []Part
	Question                   Question
}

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
	// Selection holds the IDs of the selected fields, with spaces between them.
	Selection string
	// Stepping shows the step-through in place of the inspector.
	Stepping bool
}

// Lessons lists the course in order.
var Lessons = sync.OnceValue(func() []*Lesson {
	return []*Lesson{
		segmentLesson(), structsLesson(), hiddenLesson(), launchLesson(),
		registersLesson(), preloadingLesson(), stopsLesson(), targetsLesson(),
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

// Paragraph gives the part's text with the numbers of its own scene, whatever the learner has since edited.
func (p *Part) Paragraph() ([]Run, error) {
	k, err := p.Scene.Kernel()
	if err != nil {
		return nil, err
	}
	return p.Text.Runs(k)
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
func inferred(text string) Scene { return Scene{Text: text, Options: engine.Options{Infer: true}} }
