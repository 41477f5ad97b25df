package templates

import (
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
	// Address is what the address bar should show: the path of the permalink, where that is short.
	Address string
	// Live says that only the changing regions are drawn, for the script to swap in.
	Live bool

	Answers
	LookupAnswer
	Sharing
}

// The paths to which the Explore form posts to open Compare.
const (
	ReorderPath     = "/reorder"
	CheckStructPath = "/check-struct"
)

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
