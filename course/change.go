package course

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/launch"
	"kernmap/engine/read/llvmir"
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
	text := paste.Clean(d.Text)
	start, end, found := llvmir.ParameterList(text, l.Span)
	if !found {
		return scene, "", unanswerable("the question is about a text with one file in it")
	}
	params := freshNames(c.Add, text)
	list, where := slices.Concat([]string{text[start:end]}, params), "after the last argument"
	if c.AtFront {
		list, where = slices.Concat(params, list[:1]), "before the first argument"
	}
	list = slices.DeleteFunc(list, func(item string) bool { return item == "" })
	scene.Text = text[:start] + strings.Join(list, ",\n    ") + text[end:]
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
