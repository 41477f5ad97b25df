package diff

import (
	"cmp"
	"fmt"
	"strings"

	"kernmap/engine/layout"
)

// Dialect is the language in which a side spells its names and types.
type Dialect int

// The dialects.
const (
	IR Dialect = iota
	Source
	Compiled
	HostStruct
	// Built is Compiled from the old side itself, so that their arguments are known to correspond.
	Built
)

// Side is one of the two layouts. Its Layout is nil where that input lacks the kernel.
type Side struct {
	*layout.Layout
	Dialect Dialect
	// Title is the kernel's name as people read it.
	Title string
	// Demangled is its symbol demangled, with the parameters.
	Demangled string
	// Unseen is set for a side of a unified diff that has more to it than the kernels which are laid out. It says what.
	Unseen string
}

// Kernel is the comparison of one kernel. It does not keep the layouts alive.
type Kernel struct {
	Name string `json:"name"`
	// File is the kernel's file in a unified diff. IsFile says that the verdict is on a file's other declarations, and Name the file's.
	File   string `json:"file,omitempty"`
	IsFile bool   `json:"is_file,omitempty"`
	Outcome
	// Old or New is nil for a kernel that was added or removed, or cannot be laid out.
	Old     *Totals   `json:"old,omitempty"`
	New     *Totals   `json:"new,omitempty"`
	Changes []*Change `json:"changes"`
	// RestsOnCode says that the two sides without their instructions would compare otherwise.
	RestsOnCode bool `json:"-"`
	// Presence is "added" or "removed" for a kernel that one side lacks, and otherwise empty.
	Presence string `json:"-"`
}

// comparer holds what one comparison has found so far.
type comparer struct {
	old, new Side
	// registersKnown says that both sides are certain of their registers.
	registersKnown bool
	changes        []*Change
	gaps           []Gap
	// nameless and typeless count the arguments whose names or types could not be compared.
	nameless, typeless int
	restsOnCode        bool
}

// Kernels compares two layouts of a kernel, or a kernel with a host struct.
func Kernels(before, after Side) *Kernel {
	if before.Layout == nil || after.Layout == nil {
		k := Alone(cmp.Or(after.Title, before.Title), before.Layout == nil)
		k.Old, k.New = before.totals(), after.totals()
		return k
	}
	k := &Kernel{Name: after.Title, Old: before.totals(), New: after.totals(), Changes: []*Change{}}
	c := &comparer{old: before, new: after}
	switch {
	case !k.holdsStruct():
		k.Outcome = c.compareKernels()
	case after.Dialect == HostStruct:
		k.Name, k.Outcome = before.Title, c.compareHost()
	default:
		k.Outcome = c.compareHost()
	}
	k.RestsOnCode = c.restsOnCode
	for i, change := range c.changes {
		change.Number = i + 1
		k.Changes = append(k.Changes, change)
	}
	return k
}

// Alone is the verdict on a kernel that only one side has.
func Alone(name string, isNew bool) *Kernel {
	k := &Kernel{Name: name, Changes: []*Change{}}
	if isNew {
		k.Presence, k.Outcome = "added", outcome(KernelAdded, "Kernel added", "only the new side has it", "No existing host code is affected.", nil)
	} else {
		k.Presence, k.Outcome = "removed", outcome(HostChanged, hostHeadline, "kernel removed", "Host code that launches it must be updated.", nil)
	}
	return k
}

// IsUnread reports whether both sides have the kernel, and one cannot lay it out.
func (k *Kernel) IsUnread() bool { return k.Old == nil && k.New == nil && k.Presence == "" }

// Subject is the word before the Title: "Kernel scale", or "In types.h".
func (k *Kernel) Subject() string {
	if k.IsFile {
		return "In"
	}
	return "Kernel"
}

// Title is the name, with the file where there is one.
func (k *Kernel) Title() string {
	if k.File == "" {
		return k.Name
	}
	return k.Name + " in " + k.File
}

// Unread stands for a kernel that one side cannot lay out.
func Unread(name, cause string) *Kernel {
	gaps := []Gap{{Topic: GapKernel, What: "the whole kernel", Cause: cause}}
	return &Kernel{Name: name, Changes: []*Change{}, Outcome: outcome(Same, "Not compared", "it cannot be laid out", "", gaps)}
}

// compareKernels compares each topic that both sides are sure of, or at least estimate. It also takes two host structs.
func (c *comparer) compareKernels() Outcome {
	isKernel := c.new.Dialect != HostStruct
	argumentsKnown := c.certain(layout.TopicArguments)
	hiddenKnown := isKernel && c.certain(layout.TopicHidden) && argumentsKnown
	c.registersKnown = isKernel && c.certain(layout.TopicRegisters)
	if argumentsKnown || c.estimatesArguments() {
		c.compareArguments()
	}
	if hiddenKnown {
		c.compareHidden()
	}
	if hiddenKnown || statesSize(c.old.Layout) && statesSize(c.new.Layout) {
		c.compareSegment(hiddenKnown)
	}
	if !argumentsKnown {
		c.weaken()
	}
	if !isKernel && !c.impact().Differs() {
		// A kernel may take the struct by value, and what follows it then moves.
		c.compareSegment(true)
		c.weaken()
	}
	if c.registersKnown {
		c.compareRegisters()
	}
	c.compareReads()
	c.compareSymbols()
	return c.judge()
}

// estimatesArguments reports whether both sides list their arguments, if only on an assumption.
func (c *comparer) estimatesArguments() bool {
	before, _ := c.old.Doubt(layout.TopicArguments)
	after, _ := c.new.Doubt(layout.TopicArguments)
	return before.Certainty != layout.Undetermined && after.Certainty != layout.Undetermined
}

// weaken marks the changes so far as resting on arguments that are not certain. Another size of the segment may then be theirs too.
func (c *comparer) weaken() {
	for _, change := range c.changes {
		if change.Impact.AtLeast(HiddenChanged) {
			change.Impact = Undecided
		}
	}
}

func statesSize(l *layout.Layout) bool { return l.Basis == layout.Stated && l.Segment.Size > 0 }

// record keeps a change that has come to hold at least one kind.
func (c *comparer) record(change *Change) {
	if len(change.Kinds) > 0 {
		c.changes = append(c.changes, change)
	}
}

func (c *comparer) impact() Verdict {
	impact := Same
	for _, change := range c.changes {
		impact = worse(impact, change.Impact)
	}
	return impact
}

// compareSegment leaves out what the changes so far account for.
func (c *comparer) compareSegment(withAlignment bool) {
	if c.impact() == HostChanged {
		return
	}
	a, b := c.old.Segment, c.new.Segment
	change := &Change{Subject: Segment, Label: "segment", Old: &Place{Size: a.Size}, New: &Place{Size: b.Size}}
	if a.Size != b.Size && !c.impact().AtLeast(HiddenChanged) {
		change.add(Resized, HiddenChanged, fmt.Sprintf("%d → %d bytes", a.Size, b.Size))
	}
	alignsKnown := withAlignment && min(a.Align, b.Align) > 0
	if alignsKnown && a.Align != b.Align {
		change.add(Realigned, HiddenChanged, fmt.Sprintf("aligned to %d → %d", a.Align, b.Align))
	}
	c.record(change)
}

func (c *comparer) compareSymbols() {
	// Source code has a name, and gets its symbol only from the compiler.
	unmangled := (c.old.Dialect == Source) != (c.new.Dialect == Source)
	if c.old.Name == c.new.Name || unmangled && templateName(c.old.Title) == templateName(c.new.Title) {
		return
	}
	if c.old.spells(c.new) || c.new.spells(c.old) {
		return
	}
	change := &Change{Subject: Symbol, Label: "kernel", Old: &Place{Name: c.old.Name}, New: &Place{Name: c.new.Name}}
	if c.old.Title == c.new.Title {
		change.Label = "mangled symbol"
	}
	change.add(Renamed, Same, c.old.Name+" → "+c.new.Name)
	c.record(change)
}

// spells reports whether a side's name is the other's symbol demangled. Tools differ in spaces, and in whether they print the return type.
func (s Side) spells(other Side) bool {
	squeezed := func(name string) string { return strings.ReplaceAll(strings.TrimPrefix(name, "void "), " ", "") }
	return squeezed(s.Name) == squeezed(other.Demangled)
}

// Marks gives the numbers of the changes that each field of the old (0) or the new (1) map carries.
func (k *Kernel) Marks(side int) map[string][]int {
	marks := map[string][]int{}
	for _, change := range k.Changes {
		if field := change.FieldOn(side); field != "" {
			marks[field] = append(marks[field], change.Number)
		}
	}
	return marks
}
