package course

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/launch"
	"kernmap/engine/layout"
	"kernmap/engine/read/paste"
)

// Change is what a question does to the learner's kernel. One of its kinds is set.
type Change struct {
	// Add holds parameters in IR, each with its name last. They go at the end, or with AtFront at the start.
	Add     []string
	AtFront bool
	Rewrite Rewrite
	// Items is the work-items of another launch.
	Items string
}

// Rewrite replaces the first match of the regular expression Find.
type Rewrite struct {
	Find, With string
	// Needs says what Find looks for, and Words what the change is.
	Needs string
	Words Prose
}

// dropping takes an attribute away.
func dropping(attribute string) Change {
	return Change{Rewrite: Rewrite{
		Find: regexp.QuoteMeta(strconv.Quote(attribute)) + `\s*`, Needs: "the attribute " + attribute,
		Words: Prose("Suppose you delete `" + attribute + "` from the kernel in the editor. "),
	}}
}

func (r *Rewrite) apply(scene Scene) (Scene, Prose, error) {
	pattern := regexp.MustCompile(r.Find)
	match := pattern.FindStringSubmatchIndex(scene.Text)
	if match == nil {
		return scene, "", unanswerable("the question needs a text with " + r.Needs)
	}
	scene.Text = scene.Text[:match[0]] + string(pattern.ExpandString(nil, r.With, scene.Text, match)) + scene.Text[match[1]:]
	return scene, r.Words, nil
}

// apply gives the changed kernel, and the change in words.
func (c *Change) apply(d *engine.Document, i int) (Scene, Prose, error) {
	scene := Scene{Text: d.Text, Options: d.Options}
	switch {
	case c.Rewrite.Find != "":
		return c.Rewrite.apply(scene)
	case !d.Has(engine.IsIR):
		return scene, "", unanswerable("the question is about a kernel in LLVM IR")
	case c.Items != "":
		scene.Options.Grid, scene.Options.GridUnit = c.Items, string(launch.OpenCL)
		scene.Options.Group = cmp.Or(d.Options.Group, launchGroup)
		return scene, Prose("Suppose the kernel in the editor is launched through OpenCL on " + c.Items + " work-items. "), nil
	}
	l, err := d.Layout(i)
	if err != nil {
		return scene, "", err
	}
	scene.Text = paste.Clean(d.Text)
	params := freshNames(c.Add, scene.Text)
	if scene.Text, err = insert(scene.Text, l, strings.Join(params, ",\n    "), c.AtFront); err != nil {
		return scene, "", err
	}
	where := "after the last argument"
	if c.AtFront {
		where = "before the first argument"
	}
	return scene, Prose("Suppose you add `" + strings.Join(params, "` and then `") + "` " + where + " of the kernel in the editor. "), nil
}

// freshNames numbers the parameters whose names the text already has.
func freshNames(params []string, text string) []string {
	fresh := make([]string, len(params))
	for i, param := range params {
		name, suffix := param[strings.LastIndexByte(param, '%'):], ""
		if uses := strings.Count(text, name); uses > 0 {
			suffix = strconv.Itoa(uses + 1)
		}
		fresh[i] = param + suffix
	}
	return fresh
}

// insert puts parameters at one end of a kernel's list.
func insert(text string, l *layout.Layout, params string, atFront bool) (string, error) {
	start, end, ok := parameterList(text, l.Span.Line)
	if !ok {
		return "", unanswerable("the kernel’s list of parameters does not end")
	}
	switch {
	case start == end:
		return text[:start] + params + text[start:], nil
	case atFront:
		return text[:start] + "\n    " + params + "," + text[start:], nil
	}
	return text[:end] + ",\n    " + params + text[end:], nil
}

// parameterList finds the parameters of the function that is named on a line: from
// just past the opening parenthesis to the end of the last, without any comment after it.
func parameterList(text string, line int) (start, end int, ok bool) {
	at := 0
	for range line - 1 {
		at += strings.IndexByte(text[at:], '\n') + 1
	}
	named, depth := false, 0
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c == ';':
			at += max(0, strings.IndexByte(text[at:], '\n'))
			continue
		case c <= ' ':
			continue
		case c == '"':
			at += strings.IndexByte(text[at+1:], '"') + 1
		case c == '@':
			named = true
		case c == '(' && named:
			depth++
			if depth == 1 {
				start = at + 1
			}
		case c == ')' && named:
			depth--
			if depth == 0 {
				return start, end, true
			}
		}
		end = at + 1
	}
	return 0, 0, false
}
