package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// The indices of a comparison's two sides.
const (
	Old = iota
	New
)

// Comparison is the whole answer for two inputs, and the JSON of diff.
type Comparison struct {
	diff.Outcome
	// Kernels has the gravest verdicts first, and otherwise the order of the new side.
	Kernels []*ComparedKernel `json:"kernels"`
	// Documents are the old and the new input. One is nil where its file does not exist.
	Documents [2]*Document `json:"-"`

	// verifying says that the new side was compiled from the old.
	verifying bool
	// skipsAssumptions leaves out what other defaults would do to each side, which no verdict rests on.
	skipsAssumptions bool
	unseen           [2]string
	// templates is set where source is held against a build.
	templates *templates
}

// ComparedKernel is one kernel's comparison.
type ComparedKernel struct {
	*diff.Kernel
	// Entries indexes each Document's Entries, and is -1 where that side lacks the kernel.
	Entries [2]int `json:"-"`
	// Key identifies the kernel within its comparison.
	Key string `json:"-"`
}

// SideError is an error in the Old or the New input.
type SideError struct {
	Side int
	Err  error
}

func (e *SideError) Error() string { return e.Err.Error() }
func (e *SideError) Unwrap() error { return e.Err }

// Compare matches two inputs kernel by kernel. A nil Document stands for a file that was added or deleted.
// It fails, with a *SideError where one side is at fault, only if no kernel can be compared.
func Compare(ctx context.Context, before, after *Document) (*Comparison, error) {
	return CompareAtMost(ctx, [2]*Document{before, after}, math.MaxInt)
}

// CompareAtMost is Compare with a limit on the number of kernels, for a server.
func CompareAtMost(ctx context.Context, documents [2]*Document, limit int) (*Comparison, error) {
	c := &Comparison{Documents: documents}
	if !c.isPatch() {
		adoptOptions(documents)
	}
	pairs, err := c.match()
	if err != nil {
		return nil, err
	}
	if len(pairs) > limit {
		return nil, diag.Errorf(diag.TooLarge, "the two sides hold %d kernels, and at most %d are compared here", len(pairs), limit).
			Try("Choose some by name or pattern, or use the kernmap diff command.").TryOnPage("Choose one kernel on each side, above its editor.")
	}
	return c.compareAll(ctx, pairs)
}

func (c *Comparison) compareAll(ctx context.Context, pairs [][2]int) (*Comparison, error) {
	for side, d := range c.Documents {
		c.unseen[side] = d.unseen()
	}
	var faults []error
	for _, entries := range pairs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		k, err := c.compare(entries)
		if err != nil {
			faults = append(faults, err)
		}
		c.Kernels = append(c.Kernels, &ComparedKernel{Kernel: k, Entries: entries})
	}
	c.review()
	if err := c.failure(faults); err != nil {
		return nil, err
	}
	c.identify()
	c.noteOptionChange()
	outcomes := make([]*diff.Kernel, len(c.Kernels))
	for n, k := range c.Kernels {
		outcomes[n] = k.Kernel
	}
	c.Outcome = diff.Summarise(outcomes)
	slices.SortStableFunc(c.Kernels, func(a, b *ComparedKernel) int { return b.Verdict.Rank() - a.Verdict.Rank() })
	return c, nil
}

// maxInputNotes bounds how many notes on a whole input each of its kernels repeats.
const maxInputNotes = 8

func (c *Comparison) compare(entries [2]int) (*diff.Kernel, error) {
	var sides [2]diff.Side
	for side, i := range entries {
		if i < 0 {
			continue
		}
		d, _, own := c.Documents[side].origin(i)
		name := FunctionName(d.Entries[own].Name)
		l, err := c.layout(side, entries)
		if err != nil && entries[1-side] < 0 {
			return diff.Alone(name, side == New), nil
		}
		if err != nil {
			return diff.Unread(name, onSide(side, err.Error())), &SideError{side, err}
		}
		l.Notes = slices.Concat(d.Notes[:min(len(d.Notes), maxInputNotes)], l.Notes)
		sides[side] = diff.Side{Layout: l, Dialect: d.dialect(), Title: name, Demangled: Demangle(l.Name), Unseen: c.unseen[side]}
	}
	if c.verifying {
		sides[New].Dialect = diff.Built
	}
	return diff.Kernels(sides[Old], sides[New]), nil
}

// SideName gives "old" or "new".
func SideName(side int) string { return [...]string{"old", "new"}[side] }

func onSide(side int, fault string) string {
	return "On the " + SideName(side) + " side, " + fault + "."
}

// Layouts lays a compared kernel out again, for its maps. A side that lacks it, or cannot lay it out, is nil.
func (c *Comparison) Layouts(k *ComparedKernel) (layouts [2]*layout.Layout) {
	for side, i := range k.Entries {
		if i >= 0 {
			layouts[side], _ = c.layout(side, k.Entries) // the kernel's verdict has the cause
		}
	}
	return layouts
}

// identify gives each kernel its Key, and tells those of one name apart by their parameters or their GPU.
func (c *Comparison) identify() {
	severalGPUs := !slices.ContainsFunc(c.Documents[:], func(d *Document) bool { return d != nil && len(d.GPUs()) < 2 })
	entries, uses := make([]Entry, len(c.Kernels)), map[Entry]int{}
	for n, k := range c.Kernels {
		entries[n] = c.entryOf(k)
		if c.templates != nil {
			k.Name = FunctionName(entries[n].Name)
		}
		uses[Entry{Name: k.Name, CPU: entries[n].CPU}]++
	}
	for n, k := range c.Kernels {
		entry := entries[n]
		k.Key = entry.Name
		if uses[Entry{Name: k.Name, CPU: entry.CPU}] > 1 {
			k.Name = Demangle(entry.Name)
		}
		if k.File != "" {
			k.Key += " " + k.File
		}
		if severalGPUs {
			k.Key, k.Name = k.Key+" "+entry.CPU, k.Name+" on "+entry.CPU
		}
	}
}

// entryOf gives the entry that names a compared kernel: not a host struct, and an instance before its template.
func (c *Comparison) entryOf(k *ComparedKernel) Entry {
	entry := Entry{Name: k.Name}
	for side, i := range k.Entries {
		if i < 0 {
			continue
		}
		standsIn := c.Documents[side].Has(HostSide) || c.templates.areOn(side)
		if side == Old || k.Entries[Old] < 0 || !standsIn {
			entry = c.Documents[side].Entries[i]
		}
	}
	return entry
}

// Focus gives the kernel with that Key, or else the one with the gravest verdict.
func (c *Comparison) Focus(key string) *ComparedKernel {
	return c.Kernels[max(0, slices.IndexFunc(c.Kernels, func(k *ComparedKernel) bool { return k.Key == key }))]
}

// FaultySide gives the side that an error of Compare is about.
func FaultySide(err error) (side int, ok bool) {
	if fault, found := errors.AsType[*SideError](err); found {
		return fault.Side, true
	}
	return 0, false
}

// MaxFacts is the most kernels of a binary whose facts go into one text.
const MaxFacts = 500

// Facts gives one text that stands for several kernels of a binary, with the instructions that bear on their arguments,
// and the options to read it under.
func (d *Document) Facts(entries []int) (string, Options, error) {
	texts := make([]string, len(entries))
	var options Options
	for n, i := range entries {
		text, own, err := d.Shareable(i)
		if err != nil {
			return "", own, err
		}
		texts[n], options = text, own
	}
	return strings.Join(texts, "\n"), options, nil
}
