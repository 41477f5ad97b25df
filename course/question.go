package course

import (
	"cmp"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Question asks what a change would do to the kernel in the editor, so that the map does not give the answer away.
type Question struct {
	Change Change
	// Ask follows the words for the change. Its facts, like all the others, are those of the changed kernel.
	Ask Prose
	// Fact is the answer, and Topic the part of the layout that it depends on.
	Fact            string
	Topic           layout.Topic
	AsksForRegister bool
	// Select names the field that shows the answer on the map, as a fact does. Spot does the same for what is no field.
	Select string
	Spot   Spot
	// Form says what form the answer takes, and Hint helps after a wrong guess.
	Form string
	Hint Prose
	// Why explains the answer, and WhyNone explains a kernel that has no such fact.
	Why, WhyNone Prose
}

// None is the answer where the kernel has no such field or register.
const None = "none"

// Posed is a question about one kernel, with its answer.
type Posed struct {
	Ask, Why        []Run
	Answer          string
	AsksForRegister bool
	// Scene is the kernel after the change.
	Scene Scene
}

// Pose makes the change to the kernel Entries[i] and works the answer out. It refuses where the answer is not certain.
func (q *Question) Pose(d *engine.Document, i int) (*Posed, error) {
	if d.Entries[i].Callable {
		return nil, unanswerable("the question is about a kernel, and this is another function")
	}
	scene, words, err := q.Change.apply(d, i)
	if err != nil {
		return nil, err
	}
	posed, err := q.Answer(scene)
	if err != nil {
		return nil, err
	}
	posed.Ask = append(words.Plain(), posed.Ask...)
	return posed, nil
}

// Answer works the answer out for a kernel to which the change has been made.
func (q *Question) Answer(scene Scene) (*Posed, error) {
	k, err := scene.Kernel()
	if err == nil {
		err = k.LaunchFault()
	}
	if err != nil {
		return nil, unanswerable("the question’s change does not suit this kernel: " + diag.From(err).Message)
	}
	if doubt, unsure := k.Doubt(q.Topic); unsure {
		return nil, unanswerable("the answer for this kernel is " + string(doubt.Certainty) + ": " + doubt.Cause)
	}
	if f := findField(k.Layout, q.Select); f != nil {
		scene.Selection = f.ID
	}
	scene.Spot = q.Spot
	of := facts{scene, k}
	answer, exists := of.find(q.Fact)
	posed, why := &Posed{Answer: cmp.Or(answer, None), AsksForRegister: q.AsksForRegister, Scene: scene}, q.Why
	if !exists {
		why = cmp.Or(q.WhyNone, q.Why)
	}
	var askErr, whyErr error
	posed.Ask, askErr = q.Ask.Runs(of)
	posed.Why, whyErr = why.Runs(of)
	if err := cmp.Or(askErr, whyErr); err != nil {
		return nil, unanswerable(err.Error())
	}
	return posed, nil
}

func unanswerable(message string) error {
	return diag.Errorf(diag.NoQuestion, "%s", message).Try("Undo the edit, or show one of the lesson’s kernels.")
}
