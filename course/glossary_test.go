package course

import (
	"regexp"
	"slices"
	"testing"
)

// reader goes through the course in order, and knows only the terms that it has had explained.
type reader struct {
	t     *testing.T
	known []string
}

// abbreviation finds what is likely to be jargon, so that a new one has to be put in the glossary.
var abbreviation = regexp.MustCompile(`\b[A-Z]{2,}s?\b`)

func (r *reader) read(lesson string, runs ...Run) {
	r.t.Helper()
	for _, run := range runs {
		if run.Defines {
			if term := Glossary[FindTerm(run.Anchor)]; term.Lesson != lesson || slices.Contains(r.known, run.Anchor) {
				r.t.Errorf("%s explains %s, which should be explained once, in %s", lesson, term.Name, term.Lesson)
			}
			r.known = append(r.known, run.Anchor)
		}
		rest := run.Text
		for i, term := range Glossary {
			if termPatterns()[i].MatchString(run.Text) && !slices.Contains(r.known, term.Anchor) {
				r.t.Errorf("%s uses %s before it is explained: %q", lesson, term.Name, run.Text)
			}
			rest = termPatterns()[i].ReplaceAllString(rest, "")
		}
		for _, word := range abbreviation.FindAllString(rest, -1) {
			if !slices.Contains([]string{"CPU", "GPU", "GPUs", "AMD"}, word) {
				r.t.Errorf("%s uses %s, which the glossary lacks", lesson, word)
			}
		}
	}
}

func TestEveryTermIsExplainedWhereItFirstAppears(t *testing.T) {
	r := reader{t: t}
	for _, lesson := range Lessons() {
		paragraphs, err := lesson.Paragraphs()
		if err != nil {
			t.Fatal(err)
		}
		for i, part := range lesson.Parts {
			r.read(lesson.Name, paragraphs[i]...)
			r.read(lesson.Name, Run{Text: part.Heading}, Run{Text: part.Button})
		}
		r.read(lesson.Name, Run{Text: lesson.Title}, Run{Text: lesson.Summary}, Run{Text: lesson.Question.Form})
		r.read(lesson.Name, lesson.Question.Hint.Plain()...)
		for _, part := range lesson.Parts {
			posed, err := pose(lesson.Name, part.Scene)
			if err != nil {
				t.Fatal(err)
			}
			r.read(lesson.Name, slices.Concat(posed.Ask, posed.Why)...)
		}
	}
	var want []string
	for _, term := range Glossary {
		want = append(want, term.Anchor)
	}
	if !slices.Equal(r.known, want) {
		t.Errorf("the course explains\n%v\nand the glossary has\n%v", r.known, want)
	}
}

func TestALessonLinksTheFirstUseOfEarlierTerms(t *testing.T) {
	paragraphs, err := lesson("bug").Paragraphs()
	if err != nil {
		t.Fatal(err)
	}
	links := map[string]int{}
	for _, run := range slices.Concat(paragraphs...) {
		links[run.Anchor]++
	}
	if links["kernel"] != 1 || links["offset"] != 1 || links["little-endian"] != 1 {
		t.Errorf("the links are %v", links)
	}
}
