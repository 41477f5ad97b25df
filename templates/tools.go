package templates

import (
	"maps"
	"net/url"
	"strings"

	"kernmap/engine/answer/reorder"
	"kernmap/permalink"
)

// Tools is what the user has put into the Explore page's tabs and its look-up box, beside the options.
type Tools struct {
	// Tab is the ID of the tab that was asked for.
	Tab string
	// Question is the text in the look-up box.
	Question    string
	Dump        string
	Constraints reorder.Constraints
	// Language and HiddenBlock choose the struct that is written.
	Language    string
	HiddenBlock bool
	// Struct is the host's own. It is the user's code, so no link carries it.
	Struct string
}

// ParseTools reads the fields that Query writes.
func ParseTools(fields url.Values) Tools {
	return Tools{
		Tab: fields.Get("tab"), Question: fields.Get(permalink.LookupKey), Dump: fields.Get(permalink.DumpKey),
		Constraints: reorder.Constraints{Pin: strings.Fields(fields.Get("pin")), Must: strings.Fields(fields.Get("must"))},
		Language:    fields.Get("lang"), HiddenBlock: fields.Get("hidden-block") != "",
	}
}

// Query spells the fields that a link keeps, where they are set.
func (t Tools) Query() url.Values {
	fields := url.Values{
		"tab": {t.Tab}, permalink.LookupKey: {t.Question}, permalink.DumpKey: {t.Dump}, "lang": {t.Language},
		"pin": {strings.Join(t.Constraints.Pin, " ")}, "must": {strings.Join(t.Constraints.Must, " ")},
	}
	if t.HiddenBlock {
		fields.Set("hidden-block", "1")
	}
	maps.DeleteFunc(fields, func(_ string, values []string) bool { return values[0] == "" })
	return fields
}
