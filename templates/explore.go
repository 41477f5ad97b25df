package templates

import (
	"cmp"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
)

// Explore is the main page: one input, its answer and the tabs.
type Explore struct {
	Page
	Input *Input
	Tools
	// Live says that only the changing regions are drawn, for the script to swap in.
	Live bool
	// LastGood, beside an error, is the page for the last text that had an answer. That page is Stale.
	LastGood *Explore
	Stale    bool

	OptionChange OptionChange

	Answers
	LookupAnswer
	Sharing
}

// The paths to which the Explore form posts to open Compare.
const (
	ReorderPath     = "/reorder"
	CheckStructPath = "/check-struct"
)

// ExplorePath is where a lesson or Compare posts to open a kernel in Explore.
const ExplorePath = "/explore"

// ApplyOrderField names the button that puts the best order into the editor.
const ApplyOrderField = "apply-order"

// Answers holds what the handler works out for the hint chip and the tab on show.
type Answers struct {
	// Hint is the chip's text, or "".
	Hint         string
	Reordering   *engine.Reordering
	ReorderError *diag.Diagnostic

	HostCode string
	Decoded  *decode.Result
	// TabError is why the host struct or the dump has no answer.
	TabError *diag.Diagnostic
}

// LookupAnswer answers the look-up box.
type LookupAnswer struct {
	Lookup      *lookup.Result
	LookupError *diag.Diagnostic
	// Found is the selection that the look-up gives.
	Found []string
}

// OptionChange is the last change of option, for as long as the text stays.
type OptionChange struct {
	// Shown stands for the text and the options of this answer, and Earlier for the options before the change.
	Shown, Earlier string
	Sentence       string
}

// The fields that carry an OptionChange.
const (
	ShownOptionsField   = "shown-options"
	EarlierOptionsField = "earlier-options"
)

// names gives the name that heads the answer, and its long form.
func (in *Input) names() (short, full string) {
	k := in.heading()
	if k == nil || k.Name == "" {
		return "kernel", ""
	}
	return engine.ShortName(k.Name), cmp.Or(k.Demangled, k.Name)
}
