// Package layout is the answer as plain data: every byte of a kernarg segment
// and every register at kernel entry, each with its reason. Predicted and stated
// layouts share it, and every face draws from it.
package layout

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/target"
)

// MaxSegment is the most that the descriptor's 32-bit kernarg_size can say.
const MaxSegment = 1<<32 - 1

// Certainty is the kind of a fact.
type Certainty string

// The kinds of fact.
const (
	Stated       Certainty = "stated"       // read from a compiled file
	Predicted    Certainty = "predicted"    // what llc will do
	Estimated    Certainty = "estimated"    // likely, from source code
	Undetermined Certainty = "undetermined" // the input does not decide it
)

// Topic is a part of the answer that can be in doubt.
type Topic string

// The topics.
const (
	TopicArguments Topic = "arguments"    // the explicit fields
	TopicHidden    Topic = "hidden"       // which hidden fields are present, and so the segment's size
	TopicRegisters Topic = "registers"    // user SGPRs, preloading and all that follows them
	TopicWorkItems Topic = "workitem_ids" // which work-item ids get a VGPR
	TopicScratch   Topic = "scratch"      // the scratch wave offset, which moves no other register
)

// Doubt says that a part of the answer is estimated or undetermined, and why.
type Doubt struct {
	Topic     Topic     `json:"topic"`
	Certainty Certainty `json:"certainty"`
	Cause     string    `json:"cause"`
	Line      int       `json:"line,omitempty"`
	// marked is Cause with its code marked.
	marked diag.Prose
}

// Because gives the doubt with its cause.
func (d Doubt) Because(cause diag.Prose) Doubt {
	d.Cause, d.marked = cause.Text, cause
	return d
}

// Prose is the cause with its code marked.
func (d Doubt) Prose() diag.Prose { return d.marked.OrPlain(d.Cause) }

// Target names what the layout holds for. What a file does not state is zero.
type Target struct {
	CPU        string `json:"cpu,omitempty"`
	LLVM       int    `json:"llvm,omitempty"`
	CodeObject int    `json:"code_object,omitempty"`
	OS         string `json:"os,omitempty"`
	// CanPreload says that the GPU has kernarg preloading.
	CanPreload bool `json:"can_preload"`
}

// TargetOf names a target that was predicted for.
func TargetOf(t target.Target) Target {
	return Target{
		CPU: t.GPU.Name, LLVM: t.Release.Version, CodeObject: t.CodeObject, OS: t.OS.Name,
		CanPreload: t.GPU.Has(target.KernargPreload),
	}
}

// Segment is the extent of the kernarg segment and of its two parts, in bytes.
type Segment struct {
	Size  int `json:"size"`
	Align int `json:"align"`
	// ExplicitBase is 36 where the OS puts launch sizes first, else 0.
	ExplicitBase int `json:"explicit_base,omitempty"`
	ExplicitEnd  int `json:"explicit_end"`
	// HiddenBase is where the implicit-argument pointer points, if HiddenSize is not 0.
	HiddenBase int `json:"hidden_base"`
	HiddenSize int `json:"hidden_size"`
}

// Preload is the run of dwords that the hardware copies to SGPRs.
type Preload struct {
	// Offset and Length are in dwords, as in the kernel descriptor.
	Offset int `json:"offset"`
	Length int `json:"length"`
	// FirstSGPR receives the dword at Offset.
	FirstSGPR int `json:"first_sgpr"`
	// Budget is how many SGPRs the compiler had for preloading.
	Budget int `json:"budget"`
	// Stop says why the run is not longer, or why there is none.
	Stop Preloading `json:"stop"`
	// Prologue is what runs instead on firmware that does not preload.
	Prologue []string `json:"prologue,omitempty"`
}

// Start is the first preloaded byte.
func (p Preload) Start() int { return 4 * p.Offset }

// End is the byte at which preloading stops.
func (p Preload) End() int { return 4 * (p.Offset + p.Length) }

// Layout is one kernel's segment and registers.
type Layout struct {
	// Name is the symbol, not demangled.
	Name string `json:"name"`
	// Basis is Stated or Predicted. Doubts lists the exceptions.
	Basis   Certainty `json:"basis"`
	Target  Target    `json:"target"`
	Segment Segment   `json:"segment"`
	// Fields tile the segment in order. They go on past its end where the compiler lists fields there.
	Fields []Field `json:"fields"`

	// HasRegisters is false where the input says nothing of registers; all below is then empty.
	HasRegisters  bool       `json:"has_registers"`
	UserSGPRs     []Register `json:"user_sgprs"`
	UserSGPRCount int        `json:"user_sgpr_count"`
	MaxUserSGPRs  int        `json:"max_user_sgprs"`
	Preload       Preload    `json:"preload"`
	SystemSGPRs   []Register `json:"system_sgprs"`
	// TTMPs holds the workgroup ids on GPUs that keep them out of the SGPRs.
	TTMPs []Register `json:"ttmps,omitempty"`
	VGPRs []Register `json:"vgprs"`

	// DescriptorSays holds the directives in which a file's descriptor departs from the rest of the layout.
	// A value is nil where the text does not decide it.
	DescriptorSays map[string]*int `json:"-"`

	// Code is nil unless the input has the kernel's instructions.
	Code *Code `json:"code,omitempty"`

	// Undetermined lists the topics of the Doubts that are undetermined.
	Undetermined []Topic            `json:"undetermined"`
	Doubts       []Doubt            `json:"doubts,omitempty"`
	Notes        []*diag.Diagnostic `json:"notes,omitempty"`
	// Assumed lists the options of the Assumptions. A layout that was asked for alone has neither.
	Assumed     []string     `json:"assumed"`
	Assumptions []Assumption `json:"assumptions,omitempty"`
	// Brief says that only figures and findings are wanted, so that fields may lack their types and sentences.
	Brief bool `json:"-"`
	// Span is the kernel's name in the text.
	Span diag.Span `json:"source,omitzero"`
}

// AddDoubt records that a part of the answer is not certain.
func (l *Layout) AddDoubt(doubt Doubt) {
	l.Doubts = append(l.Doubts, doubt)
	if doubt.Certainty == Undetermined && !slices.Contains(l.Undetermined, doubt.Topic) {
		l.Undetermined = append(l.Undetermined, doubt.Topic)
	}
}

// Doubt gives the first doubt on a topic.
func (l *Layout) Doubt(topic Topic) (Doubt, bool) {
	for _, doubt := range l.Doubts {
		if doubt.Topic == topic {
			return doubt, true
		}
	}
	return Doubt{}, false
}

// Field finds a field by its ID, or gives nil.
func (l *Layout) Field(id string) *Field {
	for i := range l.Fields {
		if l.Fields[i].ID == id {
			return &l.Fields[i]
		}
	}
	return nil
}

// OfKind lists the fields of one kind in offset order, including those inside conflicts.
func (l *Layout) OfKind(kind Kind) []*Field {
	var found []*Field
	for i := range l.Fields {
		field := &l.Fields[i]
		if field.Kind == kind {
			found = append(found, field)
		}
		for j := range field.Overlapping {
			if field.Overlapping[j].Kind == kind {
				found = append(found, &field.Overlapping[j])
			}
		}
	}
	return found
}

// Arguments lists the explicit fields, without the entries that are only padding.
func (l *Layout) Arguments() []*Field {
	return slices.DeleteFunc(l.OfKind(Explicit), func(f *Field) bool { return f.IsPadding })
}

// Summary holds the counts that head every face.
type Summary struct {
	PaddingBytes       int
	Arguments          int
	PreloadedArguments int
	PreloadedHidden    int
	// WastedSGPRs are preloaded with nothing but padding.
	WastedSGPRs int
}

// Summary counts the layout up.
func (l *Layout) Summary() Summary {
	s := Summary{Arguments: len(l.Arguments())}
	for i := range l.Fields {
		switch field := &l.Fields[i]; {
		case field.Kind == Padding || field.IsPadding:
			s.PaddingBytes += field.Size
			whole := min(field.End(), l.Preload.End())/4 - AlignUp(max(field.Offset, l.Preload.Start()), 4)/4
			s.WastedSGPRs += max(0, whole)
		case field.Kind == Explicit && field.Preloaded():
			s.PreloadedArguments++
		case field.Kind == Hidden && field.Preloaded():
			s.PreloadedHidden++
		}
	}
	return s
}

// AlignUp rounds n up to a multiple of align.
func AlignUp(n, align int) int { return (n + align - 1) / align * align }
