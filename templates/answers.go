package templates

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/decode"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/lookup"
	"kernmap/engine/reorder"
)

// The paths to which the Explore form posts to open Compare.
const (
	ReorderPath     = "/reorder"
	CheckStructPath = "/check-struct"
)

// The tabs whose answers are worked out only while they are on show.
const (
	DecodeTab  = "decode"
	HostTab    = "host"
	ReorderTab = "reorder"
)

// Answers holds what the handler works out for the hint chip, the look-up box and their tabs.
type Answers struct {
	// Hint is the chip's text, or "".
	Hint         string
	Constraints  reorder.Constraints
	Reordering   *engine.Reordering
	ReorderError *diag.Diagnostic

	Lookup      *lookup.Result
	LookupError *diag.Diagnostic
	// Found is the selection that the look-up gives.
	Found string

	HostCode string
	Decoded  *decode.Result
	// TabError is why the host struct or the dump has no answer.
	TabError *diag.Diagnostic
}

func answerTabs() []Tab {
	return []Tab{
		{ID: "launch", Label: "Launch", Fields: []string{"grid", "group", "grid-unit", "dynamic-lds", "values"}, Body: launchTab},
		{ID: DecodeTab, Label: "Decode", Fields: []string{"dump"}, Body: decodeTab},
		{ID: HostTab, Label: "Host struct", Fields: []string{"lang", "hidden-block"}, Body: hostTab},
		{ID: ReorderTab, Label: "Reorder", Fields: []string{"pin", "must"}, Body: reorderTab},
	}
}

// toggled spells the value of a button that adds an ID to a field's list, or takes it out.
func toggled(in *Input, name string, ids []string, id string) string {
	changed := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
	if len(changed) == len(ids) {
		changed = append(changed, id)
	}
	return in.Set(name, strings.Join(changed, " "))
}

// reorderRow is an argument in its present place, with its new one where there is an order.
type reorderRow struct {
	field *layout.Field
	after *reorder.Argument
	// place is the new position, from 1.
	place int
}

// reorderRows keeps the present order, so that no row jumps away when it is pinned.
func (v *Explore) reorderRows() []reorderRow {
	fields := v.Input.Kernel.OfKind(layout.Explicit)
	if len(fields) > reorder.MaxArguments {
		return nil
	}
	rows := make([]reorderRow, len(fields))
	for i, field := range fields {
		rows[i].field = field
	}
	if v.Reordering != nil {
		for position, i := range v.Reordering.Order {
			rows[i].after, rows[i].place = &v.Reordering.Arguments[position], position+1
		}
	}
	return rows
}

// exampleValues suggests how to write values, with the kernel's own names.
func exampleValues(l *layout.Layout) string {
	var examples []string
	for _, field := range l.OfKind(layout.Explicit) {
		example := "7"
		switch {
		case len(examples) == 3 || field.Elements > 0 || len(field.Members) > 0 || field.Size > 8 || field.Size == 0:
			continue
		case field.Class == layout.Pointer:
			example = "0x7f00"
		case field.Class == layout.Float || field.Class == layout.BFloat:
			example = "0.5"
		case field.Class == layout.Bool:
			example = "true"
		}
		examples = append(examples, field.Label+"="+example)
	}
	return strings.Join(examples, " ")
}

func languageName(language string) string { return strings.ToUpper(language[:1]) + language[1:] }

// placeless moves a message's line, which is not one of the editor's, into its text.
func placeless(message *diag.Diagnostic) *diag.Diagnostic {
	plain := *message
	if plain.Line > 0 {
		plain.Message, plain.Span = "Line "+strconv.Itoa(plain.Line)+": "+plain.Message, diag.Span{}
	}
	return &plain
}
