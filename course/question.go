package course

import (
	"cmp"
	"strconv"
	"strings"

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
	Fact  string
	Topic layout.Topic
	// Select names the field that shows the answer on the map, as a fact does.
	Select string
	// Hint says what form the answer takes.
	Hint string
	// Why explains the answer, and WhyNone explains a kernel that has no such fact.
	Why, WhyNone Prose
}

// None is the answer where the kernel has no such field or register.
const None = "none"

// Posed is a question about one kernel, with its answer.
type Posed struct {
	Ask, Why []Run
	Answer   string
	// Scene is the kernel after the change.
	Scene Scene
}

// Pose makes the change to the kernel Entries[i] and works the answer out. It refuses where the answer is not certain.
func (q *Question) Pose(d *engine.Document, i int) (*Posed, error) {
	if !d.Has(engine.IsIR) || d.Entries[i].Callable {
		return nil, unanswerable("the question is about a kernel in LLVM IR")
	}
	scene, words, err := q.Change.apply(d, i)
	if err != nil {
		return nil, err
	}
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
	answer, exists := Fact(k, q.Fact)
	posed, why := &Posed{Answer: cmp.Or(answer, None), Scene: scene}, q.Why
	if !exists {
		why = q.WhyNone
	}
	ask, askErr := q.Ask.Runs(k)
	posed.Ask = append(words.Plain(), ask...)
	if posed.Why, err = why.Runs(k); cmp.Or(askErr, err) != nil {
		return nil, unanswerable(cmp.Or(askErr, err).Error())
	}
	return posed, nil
}

func unanswerable(message string) error {
	return diag.Errorf(diag.NoQuestion, "%s", message).Try("Undo the edit, or show one of the lesson’s kernels.")
}

// Mark is what a guess is worth.
type Mark string

// The marks.
const (
	Right      Mark = "right"
	Wrong      Mark = "wrong"
	NoGuess    Mark = "no-guess"
	Unreadable Mark = "unreadable"
)

// Mark compares a guess with the answer. Of several registers, the first counts.
func (p *Posed) Mark(guess string) Mark {
	if strings.TrimSpace(guess) == "" {
		return NoGuess
	}
	file, n, ok := readAnswer(guess)
	wantFile, want, _ := readAnswer(p.Answer)
	switch {
	case !ok:
		return Unreadable
	case n == want && (file == "" || file == wantFile):
		return Right
	}
	return Wrong
}

// readAnswer reads "24", "0x18", "byte 24", "24 bytes", "s8" or "s[8:9]". "none" is -1.
func readAnswer(text string) (registerFile string, n int64, ok bool) {
	words := strings.Fields(strings.ToLower(text))
	number := ""
	for _, word := range words {
		switch word = strings.Trim(word, `.,"“”`); {
		case word == None || word == "memory":
			return "", -1, true
		case !strings.ContainsAny(word, "0123456789"):
		case number != "":
			return "", 0, false
		default:
			number = word
		}
	}
	for _, file := range []string{"s", "ttmp"} {
		if rest, found := strings.CutPrefix(number, file); found {
			rest, _, _ = strings.Cut(strings.Trim(rest, "[]"), ":")
			number, _, _ = strings.Cut(rest, "[")
			registerFile = file
		}
	}
	base := 10
	if digits, hex := strings.CutPrefix(number, "0x"); hex {
		number, base = digits, 16
	}
	value, err := strconv.ParseUint(number, base, 63)
	return registerFile, int64(value), err == nil
}
