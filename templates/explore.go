package templates

import (
	"net/url"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
)

// Explore is the main page: one input, its answer and the tabs.
type Explore struct {
	Page
	Input *Input
	// Tab is the ID of the tab that was asked for.
	Tab string
	// Form holds the request's fields, or the link's. Tabs read their own from it.
	Form url.Values
	// Address is what the address bar should show: the path of the permalink, where that is short.
	Address string
	// Live says that only the changing regions are drawn, for the script to swap in.
	Live bool

	Answers
	Sharing
}

// The paths to which the Explore form posts to open Compare.
const (
	ReorderPath     = "/reorder"
	CheckStructPath = "/check-struct"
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
