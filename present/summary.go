package present

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Figure is a number that heads a map, with its words: "12", "of 16 user SGPRs", "-2".
type Figure struct {
	Value int
	// Unit is followed by Term, which the reference explains at Anchor, and then by Rest.
	Unit, Term, Anchor, Rest string
	// Doubt is set where the figure is estimated or undetermined, by a doubt on Topic.
	Doubt layout.Certainty
	Topic layout.Topic
	// Delta is empty where nothing is known to have changed.
	Delta string
	// Waste says that the figure counts bytes that could be saved.
	Waste bool
}

// Words is all that follows the value, but for the delta.
func (f Figure) Words() string {
	return strings.Join(strings.Fields(f.Unit+" "+f.Term+" "+f.Rest), " ") + bracketed(string(f.Doubt))
}

func (f Figure) String() string { return strconv.Itoa(f.Value) + " " + f.Words() + bracketed(f.Delta) }

func bracketed(words string) string {
	if words == "" {
		return ""
	}
	return " (" + words + ")"
}

// Figures words the size, the padding and the user SGPRs, with how far they are from those before, which may be nil.
func Figures(t, before *diff.Totals) []Figure {
	if before == nil || before.HostStruct != t.HostStruct {
		before = t
	}
	size := Figure{Value: t.Size, Unit: diag.Noun(t.Size, "byte"), Doubt: t.SizeDoubt, Topic: layout.TopicHidden}
	padding := Figure{Value: t.PaddingBytes, Unit: diag.Noun(t.PaddingBytes, "byte") + " padding", Waste: t.PaddingBytes > 0}
	if t.SizeDoubt == "" && before.SizeDoubt == "" {
		size.Delta, padding.Delta = delta(t.Size-before.Size), delta(t.PaddingBytes-before.PaddingBytes)
	}
	if t.UserSGPRs == nil {
		return []Figure{size, padding}
	}
	sgprs := Figure{
		Value: *t.UserSGPRs, Unit: outOf(t.MaxUserSGPRs), Term: layout.UserSGPRsName, Anchor: "user-sgpr",
		Doubt: t.SGPRDoubt, Topic: layout.TopicRegisters,
	}
	if before.UserSGPRs != nil && t.SGPRDoubt == "" && before.SGPRDoubt == "" {
		sgprs.Delta = delta(*t.UserSGPRs - *before.UserSGPRs)
	}
	return []Figure{size, padding, sgprs}
}

func delta(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%+d", n)
}

// outOf words a limit, which is 0 where it is not known.
func outOf(limit int) string {
	if limit == 0 {
		return ""
	}
	return "of " + strconv.Itoa(limit)
}

// SegmentFigures is the size and the padding alone.
func SegmentFigures(l *layout.Layout) []Figure { return Figures(diff.TotalsOf(l), nil)[:2] }

// Headline is the figures that head an answer.
func Headline(l *layout.Layout) []Figure {
	figures, s := Figures(diff.TotalsOf(l), nil), l.Summary()
	if s.Arguments == 0 && slices.Contains(l.Undetermined, layout.TopicArguments) {
		return withoutArguments(l, figures)
	}
	if !l.HasRegisters {
		return append(figures, Figure{Value: s.Arguments, Unit: diag.Noun(s.Arguments, "argument")})
	}
	if l.Code == nil || l.Preload.Length > 0 {
		preloaded := Figure{Value: s.PreloadedArguments, Unit: "of " + diag.Count(s.Arguments, "arg"), Term: "preloaded", Anchor: "preloading"}
		if s.PreloadedHidden > 0 {
			preloaded.Rest = "+ " + strconv.Itoa(s.PreloadedHidden) + " hidden"
		}
		figures = append(figures, preloaded)
	}
	if l.Code != nil {
		figures = append(figures, readFigure(l))
	}
	return figures
}

// withoutArguments heads an answer that knows no argument, and so can count neither them nor the padding between them.
func withoutArguments(l *layout.Layout, figures []Figure) []Figure {
	figures = slices.Delete(figures, 1, 2) // the padding
	if !l.HasRegisters {
		return figures
	}
	dwords := l.Preload.Length
	return append(figures, Figure{Value: dwords, Unit: diag.Noun(dwords, "dword"), Term: "preloaded", Anchor: "preloading"})
}

// Totals is Figures on one line: "280 bytes (-8), 0 bytes padding (-8), 12 of 16 user SGPRs (-2)".
func Totals(t, before *diff.Totals) string {
	var parts []string
	for _, figure := range Figures(t, before) {
		parts = append(parts, figure.String())
	}
	return strings.Join(parts, ", ")
}

// Describe sums a layout up in a sentence, for the preview of a link.
func Describe(l *layout.Layout) string {
	s := l.Summary()
	text := diag.Count(s.Arguments, "argument") + ", " + diag.Count(l.Segment.Size, "byte") + ", " + ofPadding(s)
	if l.HasRegisters {
		text += fmt.Sprintf(", %s %s, %d preloaded", userSGPRs(l), layout.UserSGPRsName, s.PreloadedArguments)
	}
	if len(l.Doubts) > 0 {
		text += ". Parts of this are " + string(l.Doubts[0].Certainty)
	}
	return text + "."
}

func ofPadding(s layout.Summary) string { return diag.Count(s.PaddingBytes, "byte") + " of padding" }

func userSGPRs(l *layout.Layout) string {
	return strings.TrimSpace(strconv.Itoa(l.UserSGPRCount) + " " + outOf(l.MaxUserSGPRs))
}

// Summary is the long form of the Headline, with one line for each part of the answer.
func Summary(l *layout.Layout) []Line {
	s, segment := l.Summary(), l.Segment
	size := diag.Count(segment.Size, "byte")
	if segment.Align > 0 {
		size += ", " + alignment(l)
	}
	if s.PaddingBytes > 0 {
		size += ", with " + ofPadding(s)
	}
	explicit := diag.Count(s.Arguments, "argument") + " in " + diag.Count(segment.ExplicitEnd-segment.ExplicitBase, "byte")
	lines := []Line{
		{"segment", size + Qualifier(l, layout.TopicArguments, layout.TopicHidden)},
		{"explicit", part(l, layout.TopicArguments, s.Arguments > 0, explicit)},
		{"hidden", part(l, layout.TopicHidden, segment.HiddenSize > 0, hiddenExtent(l))},
	}
	if l.HasRegisters {
		used, qualifier := userSGPRs(l), Qualifier(l, layout.TopicRegisters)
		if s.WastedSGPRs > 0 {
			used += fmt.Sprintf(", with %d spent on padding", s.WastedSGPRs)
		}
		lines = append(lines, Line{layout.UserSGPRsName, used + qualifier}, Line{"preloaded", preloaded(l, s) + qualifier})
	}
	if l.Preload.Stop.Text != "" {
		lines = append(lines, Line{Text: l.Preload.Stop.Text})
	}
	if l.Code != nil {
		lines = append(lines, Line{"code", readFigure(l).String()})
	}
	for _, remark := range CodeRemarks(l) {
		lines = append(lines, Line{Text: remark})
	}
	return lines
}

// part words a part of the segment, which may be absent or not known.
func part(l *layout.Layout, topic layout.Topic, exists bool, text string) string {
	switch {
	case exists:
		return text + Qualifier(l, topic)
	case mayExist(l, topic):
		return string(layout.Undetermined)
	}
	return "none" + Qualifier(l, topic)
}

// mayExist says that the input does not rule out a part of the segment.
func mayExist(l *layout.Layout, topic layout.Topic) bool {
	return slices.Contains(l.Undetermined, topic) || slices.Contains(l.Undetermined, layout.TopicArguments)
}

func preloaded(l *layout.Layout, s layout.Summary) string {
	if l.Preload.Length == 0 {
		return "nothing"
	}
	text := fmt.Sprintf("%d of %s", s.PreloadedArguments, diag.Count(s.Arguments, "argument"))
	if s.Arguments == 0 {
		text = diag.Count(l.Preload.Length, "dword")
	}
	if s.PreloadedHidden > 0 {
		text += fmt.Sprintf(" and %d hidden", s.PreloadedHidden)
	}
	return text + ", in " + layout.RegisterRange("s", l.Preload.FirstSGPR, l.Preload.Length)
}

func alignment(l *layout.Layout) string {
	if l.Segment.Align == 0 {
		return "alignment not stated"
	}
	return "aligned to " + strconv.Itoa(l.Segment.Align)
}

func hiddenExtent(l *layout.Layout) string {
	return diag.Count(l.Segment.HiddenSize, "byte") + " from offset " + strconv.Itoa(l.Segment.HiddenBase)
}

// HiddenBlock says where the hidden block is, or is empty without one.
func HiddenBlock(l *layout.Layout) string {
	if l.Segment.HiddenSize == 0 {
		return ""
	}
	return "The hidden block has " + hiddenExtent(l) + "."
}

// SegmentCaption goes beside the map's heading.
func SegmentCaption(l *layout.Layout) string {
	hidden := "no hidden block"
	if l.Segment.HiddenSize > 0 {
		hidden = "hidden block starts at " + strconv.Itoa(l.Segment.HiddenBase)
	} else if mayExist(l, layout.TopicHidden) {
		hidden += " known"
	}
	return alignment(l) + Separator + hidden
}

// ShowsNoRegister reports whether the map of a kernel with registers has no bracket, which needs explaining.
func ShowsNoRegister(l *layout.Layout) bool {
	hasBrackets := l.Preload.Length > 0 || l.Code != nil && len(l.Code.Loads) > 0
	return l.HasRegisters && l.Segment.Size > 0 && !hasBrackets
}

// EmptySegment stands where a map would have no rows.
func EmptySegment(l *layout.Layout) string {
	if slices.Contains(l.Undetermined, layout.TopicArguments) {
		return "No byte of the segment is known."
	}
	return "The segment is empty: the kernel takes no arguments, explicit or hidden."
}
