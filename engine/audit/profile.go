package audit

import (
	"hash/maphash"
	"slices"
	"strings"

	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Topic is a reason to look at a kernel.
type Topic string

// The topics.
const (
	BadRead      Topic = "bad-read"
	Warned       Topic = "warning"
	NeverRead    Topic = "never-read"
	HiddenUnread Topic = "hidden-unread"
	Reorder      Topic = "reorder"
	InDoubt      Topic = "doubt"
)

// Topics lists them, the gravest first.
var Topics = []Topic{BadRead, Warned, NeverRead, HiddenUnread, Reorder, InDoubt}

// TopicOf gives the topic of a finding.
func TopicOf(f *layout.Finding) Topic {
	switch {
	case f.Severity != diag.Note:
		return BadRead
	case f.Code == layout.FindingHiddenUnread:
		return HiddenUnread
	}
	return NeverRead
}

// CodeRead says how much is known of what a kernel's machine code reads.
type CodeRead string

// The degrees.
const (
	NoCode     CodeRead = "none"
	PartOfCode CodeRead = "partial"
	AllOfCode  CodeRead = "complete"
)

// Profile is what is kept of a layout. Kernels of which all this is the same share one.
type Profile struct {
	Size         int `json:"size"`
	PaddingBytes int `json:"padding_bytes"`
	// UserSGPRs is nil where the input says nothing of registers.
	UserSGPRs *int `json:"user_sgpr_count"`
	Arguments int  `json:"arguments"`
	Preloaded int  `json:"preloaded_arguments"`
	// Saving is the explicit bytes that a better order would save.
	Saving int `json:"reorder_saves"`
	// UnreadBytes are those of the arguments, and of a whole hidden block, that the code is proved not to read.
	UnreadBytes int                `json:"unread_bytes"`
	Code        CodeRead           `json:"code_read"`
	Findings    []layout.Finding   `json:"findings"`
	Warnings    []*diag.Diagnostic `json:"warnings,omitempty"`
	Doubts      []layout.Doubt     `json:"doubts,omitempty"`
	// Assumed lists the options that only have their defaults, and Assumption is the line on them.
	Assumed    []string `json:"assumed,omitempty"`
	Assumption string   `json:"assumption,omitempty"`
	Spans      []Span   `json:"-"`

	topics []Topic
	// shape is the same where two profiles differ only in their sentences, which name lines and registers.
	shape uint64
}

// Span is a field, as far as a small picture needs it.
type Span struct {
	Offset, Size int
	Kind         layout.Kind
	Unread       bool
}

// Has reports whether the kernel falls under a topic.
func (p *Profile) Has(topic Topic) bool { return slices.Contains(p.topics, topic) }

// Wasted counts the bytes that a launch passes for nothing.
func (p *Profile) Wasted() int { return p.PaddingBytes + p.UnreadBytes }

// warningsOf takes those of the whole file too.
func warningsOf(l *layout.Layout, fileNotes []*diag.Diagnostic) []*diag.Diagnostic {
	return slices.DeleteFunc(slices.Concat(l.Notes, fileNotes), func(note *diag.Diagnostic) bool { return note.Severity == diag.Note })
}

func codeRead(l *layout.Layout) CodeRead {
	switch {
	case l.Code == nil:
		return NoCode
	case l.Code.Complete:
		return AllOfCode
	}
	return PartOfCode
}

func findingsOf(l *layout.Layout) []layout.Finding {
	if l.Code == nil {
		return nil
	}
	return l.Code.Findings
}

func newProfile(l *layout.Layout, warnings []*diag.Diagnostic, shape uint64) *Profile {
	summary := l.Summary()
	p := &Profile{
		Size: l.Segment.Size, PaddingBytes: summary.PaddingBytes, Arguments: summary.Arguments, Preloaded: summary.PreloadedArguments,
		Saving: reorder.Saving(l), Code: codeRead(l), Findings: append([]layout.Finding{}, findingsOf(l)...),
		Warnings: warnings, Doubts: l.Doubts, Assumed: l.Assumed, Assumption: l.AssumedLine(),
		Spans: make([]Span, len(l.Fields)), shape: shape,
	}
	if l.HasRegisters {
		p.UserSGPRs = new(l.UserSGPRCount)
	}
	for i := range l.Fields {
		f := &l.Fields[i]
		p.Spans[i] = Span{f.Offset, f.Size, f.Kind, f.Unread}
		if f.IsPadding {
			p.Spans[i].Kind = layout.Padding
		} else if f.Kind == layout.Explicit && f.Reading != "" && f.Unread {
			p.UnreadBytes += f.Size
		}
	}
	holds := map[Topic]bool{Warned: len(warnings) > 0, Reorder: p.Saving > 0, InDoubt: p.isInDoubt()}
	for i := range p.Findings {
		holds[TopicOf(&p.Findings[i])] = true
	}
	if holds[HiddenUnread] {
		p.UnreadBytes += l.Segment.HiddenSize
	}
	p.topics = slices.DeleteFunc(slices.Clone(Topics), func(topic Topic) bool { return !holds[topic] })
	return p
}

// Bears reports whether a doubt bears on any figure of a Profile.
func Bears(doubt layout.Doubt) bool {
	return doubt.Topic != layout.TopicScratch && doubt.Topic != layout.TopicWorkItems
}

func (p *Profile) isInDoubt() bool {
	return slices.ContainsFunc(p.Doubts, Bears) || p.Assumption != "" || p.Code == PartOfCode
}

// hashShape takes all that decides a row's figures, picture and labels.
func hashShape(h *maphash.Hash, l *layout.Layout, warnings []*diag.Diagnostic) {
	s := l.Segment
	maphash.WriteComparable(h, [...]int{s.Size, s.Align, s.ExplicitBase, s.ExplicitEnd, s.HiddenSize, len(l.Arguments())})
	maphash.WriteComparable(h, [...]int{l.UserSGPRCount, l.Preload.Offset, l.Preload.Length, l.Preload.FirstSGPR})
	maphash.WriteComparable(h, [...]bool{l.HasRegisters, l.AssumedLine() != ""})
	maphash.WriteComparable(h, [...]string{string(codeRead(l)), strings.Join(l.Assumed, " ")})
	for i := range l.Fields {
		f := &l.Fields[i]
		maphash.WriteComparable(h, Span{f.Offset, f.Size, f.Kind, f.Unread})
		maphash.WriteComparable(h, f.Align)
		maphash.WriteComparable(h, [...]bool{f.IsPadding, f.Preloaded(), f.Class == layout.Pointer})
	}
	for _, finding := range findingsOf(l) {
		maphash.WriteComparable(h, [...]string{string(finding.Code), finding.Field})
		maphash.WriteComparable(h, [...]int{finding.Start, finding.End})
	}
	for _, warning := range warnings {
		maphash.WriteComparable(h, warning.Code)
	}
	for _, doubt := range l.Doubts {
		maphash.WriteComparable(h, [...]string{string(doubt.Topic), string(doubt.Certainty)})
	}
}

// hashSentences takes the rest of a Profile.
func hashSentences(h *maphash.Hash, l *layout.Layout, warnings []*diag.Diagnostic) {
	type sentence struct {
		text         string
		line, column int
	}
	for _, finding := range findingsOf(l) {
		maphash.WriteComparable(h, sentence{finding.Message, finding.Line, finding.Column})
	}
	for _, warning := range warnings {
		maphash.WriteComparable(h, sentence{warning.Message, warning.Line, warning.Column})
	}
	for _, doubt := range l.Doubts {
		maphash.WriteComparable(h, sentence{text: doubt.Cause, line: doubt.Line})
	}
	maphash.WriteComparable(h, l.AssumedLine())
}
