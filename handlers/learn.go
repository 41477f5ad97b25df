package handlers

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"kernmap/course"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

func (h *Handlers) learnRoutes(r chi.Router) {
	learn, examples := string(templates.LearnSection), string(templates.ExamplesSection)
	r.Get(learn, h.lessons)
	r.Get(learn+"/{name}", h.lesson)
	r.Post(learn+"/{name}", h.lesson)
	r.Get(examples, h.gallery)
	r.Get(examples+"/{name}", h.openExample)
	r.Get(string(templates.ReferenceSection), h.reference)
}

func (h *Handlers) reference(w http.ResponseWriter, r *http.Request) {
	page := h.page(templates.ReferenceSection, "Reference", "Every hidden argument, user SGPR, GPU and LLVM release that kernmap knows.")
	render(w, r, http.StatusOK, templates.ReferencePage(&page))
}

func (h *Handlers) lessons(w http.ResponseWriter, r *http.Request) {
	page := h.page(templates.LearnSection, "Learn", "Short lessons on how arguments reach an AMD GPU kernel, each with a live map.")
	render(w, r, http.StatusOK, templates.LessonsPage(&page))
}

func (h *Handlers) lesson(w http.ResponseWriter, r *http.Request) {
	index := course.FindLesson(chi.URLParam(r, "name"))
	if index < 0 {
		h.refuse(w, r, diag.Errorf(request.NotFound, "there is no lesson of that name").Try("Choose one under Learn."))
		return
	}
	v, err := h.lessonView(r, index)
	switch {
	case err != nil:
		h.refuse(w, r, err)
	case v.Live:
		render(w, r, http.StatusOK, templates.LessonRegions(v))
	default:
		render(w, r, http.StatusOK, templates.LessonPage(v))
	}
}

func (h *Handlers) lessonView(r *http.Request, index int) (*templates.Lesson, error) {
	texts, err := paragraphs()
	if err != nil {
		return nil, err
	}
	lesson := course.Lessons()[index]
	v := &templates.Lesson{Lesson: lesson, Index: index, Paragraphs: texts[index]}
	v.Page = h.page(templates.LearnSection, lesson.Title, lesson.Summary)
	if r.Method == http.MethodPost {
		form, err := readForm(r)
		if err != nil {
			return nil, err
		}
		v.Form, v.Input = form.Values, postedInput(form, "")
	} else {
		scene := lesson.Parts[0].Scene
		v.Form = templates.SceneFields(scene)
		v.Input = linkedInput(permalink.Side{Text: scene.Text, Options: scene.Options}, v.Form, "")
	}
	v.Live = isLive(v.Form)
	if v.Stepping() {
		v.Input.StartStepping()
	}
	pose(v)
	return v, nil
}

// paragraphs works every lesson's text out once, since an edit does not change it.
var paragraphs = sync.OnceValues(func() ([][][]course.Run, error) {
	all := make([][][]course.Run, len(course.Lessons()))
	for i, lesson := range course.Lessons() {
		for _, part := range lesson.Parts {
			runs, err := part.Paragraph()
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], runs)
		}
	}
	return all, nil
})

// pose asks the lesson's question of the kernel in the editor, and marks the guess once that is handed in.
// The form keeps a fingerprint of what was handed in, so that any edit hides the answer again.
func pose(v *templates.Lesson) {
	in := v.Input
	if in.Error != nil {
		v.NoQuestion = diag.Errorf(diag.NoQuestion, "the question waits until the editor holds a kernel")
		return
	}
	var err error
	if v.Posed, err = v.Question.Pose(in.Document, in.Index); err != nil {
		v.NoQuestion = diag.From(err)
		return
	}
	guess := strings.TrimSpace(v.Form.Get(templates.GuessField))
	v.Asked = fingerprint(in.Options.Query().Encode() + in.Text)
	// Without the script, Enter in the guess field posts the same kernel and names no button.
	pressed := v.Form.Has("set") || v.Form.Has("pick")
	if !v.Live && !pressed && guess != "" && v.Form.Get(templates.AskedField) == v.Asked {
		v.Form.Set(templates.RevealField, templates.RevealNow)
	}
	handedIn := fingerprint(v.Asked + " " + guess)
	if slices.Contains([]string{templates.RevealNow, handedIn}, v.Form.Get(templates.RevealField)) {
		v.Revealed, v.Mark = handedIn, v.Posed.Mark(guess)
	}
}

func fingerprint(text string) string { return fmt.Sprintf("%x", crc32.ChecksumIEEE([]byte(text))) }
