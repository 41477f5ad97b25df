// Package present decides what is said of a layout: its summary, each field's row and names, and its caveats.
// The faces style and escape these words. Nothing here knows HTML, colour or the width of a window.
package present

import (
	"strings"

	"kernmap/engine/diag"
)

// Separator joins the parts of a label.
const Separator = " · "

// The headings and remarks that several faces share.
const (
	SegmentHeading    = "Kernarg segment"
	RegistersHeading  = "Registers at entry"
	ReadsHeading      = "Hidden reads"
	InputsHeading     = "Inputs"
	LoweredHeading    = "Lowered IR"
	MetadataHeading   = "Metadata"
	DescriptorHeading = "Kernel descriptor"
	ValuesHeading     = "Preloaded values"
	ArgumentsHeading  = "Arguments"
	LaunchHeading     = "Launch"
	OpenLink          = "Open in kernmap"
	NoInputs          = "The kernel has no user SGPR and no hidden block."
	NoRegisters       = "The input says nothing of registers."
	ReadLegend        = "read by kernel"
	WithoutBytes      = "Without bytes:"
	Continued         = "continued"
	Wasted            = "wasted"
	notRead           = "not read"
)

// ChangeColumns title a table of changes, after the column that names each change.
var ChangeColumns = []string{"Field", "Offset", "SGPR", "Note"}

// Tone says how much weight a face should give to some words.
type Tone int

// The tones.
const (
	Normal Tone = iota
	// Quiet words are about something that does not happen.
	Quiet
	// InRegister words name registers only.
	InRegister
	// Fault words say that something is wrong.
	Fault
)

// Phrase is a few words in one tone.
type Phrase struct {
	Text string
	Tone Tone
}

// Line is some words under a label.
type Line struct{ Label, Text string }

// Capital starts one of kernmap's own phrases with a capital.
func Capital(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// LeftOut says what a face had no room for.
func LeftOut(what string) string { return "Left out: " + what + "." }

// More counts the things that are not shown: "3 more rows".
func More(n int, noun string) string { return diag.Count(n, "more "+noun) }
