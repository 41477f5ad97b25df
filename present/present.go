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
	NoRegisters       = "Not known: only a kernel descriptor says what is in the registers, and the input has none."
	NoReads           = "The text shows no load through the implicit-argument or dispatch pointer."
	NoSegment         = "This is a callable function, which has no kernarg segment."
	ReadLegend        = "read by kernel"
	ChangeLegend      = "change, numbered as in the list"
	WithoutBytes      = "Without bytes:"
	Continued         = "continued"
	Wasted            = "wasted"
	notRead           = "not read"
)

// The titles of a map's margins, and what the implicit one means.
const (
	OffsetMargin    = "offset"
	HexMargin       = "hex"
	ImplicitMargin  = "impl."
	ImplicitMeaning = "Implicit offset: bytes from the start of the hidden block, where the implicit-argument pointer points"
)

// Line is some words under a label.
type Line struct{ Label, Text string }

// Capital starts one of kernmap's own phrases with a capital.
func Capital(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// LeftOut says what a face had no room for.
func LeftOut(what string) string { return "Left out: " + what + "." }

// More counts the things that are not shown: "3 more rows".
func More(n int, noun string) string { return diag.Count(n, "more "+noun) }

// First gives at most limit things of a list, and a sentence on the others, which is empty where there are none.
func First[T any](list []T, limit int, noun string) (shown []T, leftOut string) {
	if len(list) <= limit {
		return list, ""
	}
	return list[:limit], LeftOut(More(len(list)-limit, noun))
}

// KernelsLeftOut has a sentence on the kernels that have no layout, and one on those that found no room, where there are any.
func KernelsLeftOut(refused, withoutRoom int) (sentences []string) {
	if refused > 0 {
		sentences = append(sentences, LeftOut(diag.Count(refused, "kernel")+" that cannot be laid out"))
	}
	if withoutRoom > 0 {
		sentences = append(sentences, LeftOut(More(withoutRoom, "kernel")))
	}
	return sentences
}
