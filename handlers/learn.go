package handlers

import (
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/templates"
)

func (h *Handlers) reference(w http.ResponseWriter, r *http.Request, _ form) error {
	page := h.page(templates.ReferenceSection, "Reference", "Every hidden argument, user SGPR, GPU and LLVM release that kernmap knows.")
	return render(w, r, templates.ReferencePage(&page))
}

func (h *Handlers) lessons(w http.ResponseWriter, r *http.Request, _ form) error {
	page := h.page(templates.LearnSection, "Learn", "Short lessons on how arguments reach an AMD GPU kernel, each with a live map.")
	return render(w, r, templates.LessonsPage(&page))
}

// lessonState is all that a lesson's page depends on, beside the lesson.
type lessonState struct {
	editor editor
	source string
	spot   course.Spot
	guess  string
	// missed and changed are as in templates.MissedField and templates.ChangedField.
	missed, changed string
	// asked and revealed are the fingerprints of the kernel that was asked about, and of the guess that was handed in.
	asked, revealed string
	// checked says that Check was pressed. entered says that no button was, as with Enter where there is no script.
	checked, entered bool
}

func postedLesson(f form) lessonState {
	s := lessonState{
		editor: postedEditor(f, ""), guess: f.Get(templates.GuessField),
		asked: f.Get(templates.AskedField), revealed: f.Get(templates.RevealField),
		missed: f.Get(templates.MissedField), changed: f.Get(templates.ChangedField),
		source: f.text(templates.SourceField), spot: course.Spot(f.Get(templates.SpotField)),
	}
	s.editor.Stepping = f.Get("tab") == templates.StepsTab
	s.checked = s.revealed == templates.RevealNow
	s.entered = !f.live() && !f.Has("set") && !f.Has("pick")
	return s
}

func (h *Handlers) lesson(w http.ResponseWriter, r *http.Request, f form) error {
	index := course.FindLesson(chi.URLParam(r, "name"))
	if index < 0 {
		return diag.Errorf(request.NotFound, "there is no lesson of that name").Try("Choose one under Learn.")
	}
	texts, err := paragraphs()[index]()
	if err != nil {
		return err
	}
	lesson := course.Lessons()[index]
	if r.Method != http.MethodPost {
		f.Values = templates.SceneFields(lesson.Parts[0].Scene)
	}
	s := postedLesson(f)
	a := s.editor.answer()
	v := &templates.Lesson{
		Lesson: lesson, Index: index, Paragraphs: texts, Page: h.page(templates.LearnSection, lesson.Title, lesson.Summary),
		Input: a.view(), Source: s.source, Spot: s.spot, Quiz: s.quiz(lesson, a), Live: f.live(),
	}
	if good, ok := a.lastGood(); ok {
		a, v.LastGood = good, good.view()
	}
	if lesson.Bench == course.LauncherBench && a.Kernel != nil {
		v.Launcher = launcherOf(r.Context(), a.Document)
	}
	return f.reply(w, r, templates.LessonPage(v), templates.LessonRegions(v))
}

// paragraphs works each lesson's text out once, since an edit does not change it.
var paragraphs = sync.OnceValue(func() (all []func() ([][]course.Run, error)) {
	for _, lesson := range course.Lessons() {
		all = append(all, sync.OnceValues(lesson.Paragraphs))
	}
	return all
})

// launcherOf holds the struct in a text against the kernel in it.
func launcherOf(ctx context.Context, kernel *engine.Document) templates.Launcher {
	host, _, err := course.Scene{Text: kernel.Text}.Launcher()
	if err != nil {
		return templates.Launcher{Error: diag.From(err)}
	}
	comparison, err := engine.Compare(ctx, host, kernel)
	if err != nil {
		return templates.Launcher{Error: diag.From(err)}
	}
	compared := comparison.Kernels[0]
	members, err := comparison.Documents[engine.Old].Kernel(max(0, compared.Entries[engine.Old]))
	if err != nil {
		return templates.Launcher{Error: diag.From(err)}
	}
	return templates.Launcher{Struct: members, Outcome: compared.Outcome}
}

// quiz asks the lesson's question of the kernel in the editor, and marks the guess once that is handed in.
// The form keeps a fingerprint of what was handed in, so that any edit hides the answer again.
func (s lessonState) quiz(lesson *course.Lesson, a answered) templates.Quiz {
	q := templates.Quiz{Guess: s.guess}
	if a.Error != nil {
		q.NoQuestion = diag.Errorf(diag.NoQuestion, "the question waits until the editor holds a kernel")
		return q
	}
	scene := course.Scene{Text: a.Text, Options: a.Options}
	var err error
	q.Done = s.changed == sceneFingerprint(scene)
	if q.Done {
		q.Posed, err = lesson.Question.Answer(scene)
	} else {
		q.Posed, err = lesson.Question.Pose(a.Document, a.Index)
	}
	if err != nil {
		return templates.Quiz{Guess: s.guess, NoQuestion: diag.From(err)}
	}
	q.Asked, q.Changed = sceneFingerprint(scene), sceneFingerprint(q.Posed.Scene)
	if q.Done {
		return q
	}
	return s.marked(q)
}

// marked judges a guess that has been handed in. The first wrong one gets the hint, and the second the answer.
func (s lessonState) marked(q templates.Quiz) templates.Quiz {
	guess := strings.TrimSpace(s.guess)
	this := fingerprint(q.Asked + " " + guess)
	enteredGuess := s.entered && guess != "" && s.asked == q.Asked
	q.HandedIn = s.checked || enteredGuess
	if q.HandedIn || s.revealed == this {
		q.Revealed, q.Mark = this, q.Posed.Mark(guess)
	}
	thisMiss := q.Asked + " " + this
	if strings.HasPrefix(s.missed, q.Asked+" ") {
		q.Missed = s.missed
	} else if q.Mark == course.Wrong {
		q.Missed = thisMiss
	}
	q.Hinting = q.Missed == thisMiss || q.Missed != "" && q.Mark == ""
	return q
}

func sceneFingerprint(scene course.Scene) string {
	return fingerprint(scene.Options.Query().Encode() + scene.Text)
}

func fingerprint(text string) string { return fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(text))) }
