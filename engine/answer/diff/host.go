package diff

import (
	"fmt"
	"slices"
	"sort"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/lex"
)

// hostCheck holds a host struct against a kernel. Unlike two kernels, the two need not list the same
// things: what counts is that every byte which the kernel takes is filled with a value of its kind.
// Its changes have the host as Old and the kernel as New.
type hostCheck struct {
	*comparer
	host, kernel *layout.Layout
	code         footprint
	// widened has the size with which the code loads an argument, where the metadata gives a smaller.
	widened map[string]int
	members []*layout.Field
	// values are the host's, flattened, and owners their members.
	values []run
	owners []*layout.Field
	// named finds a member, or a value nested in one, by a name that it alone has.
	named map[string]*hostPart
	// claimed holds the offsets of the values that a change or an argument accounts for.
	claimed map[int]bool
}

// hostPart is a member of the host struct, or one value inside a member.
type hostPart struct {
	member       *layout.Field
	label        string
	typeName     string
	offset, size int
}

func (c *comparer) compareHost() Outcome {
	h := &hostCheck{comparer: c, host: c.old.Layout, kernel: c.new.Layout, claimed: map[int]bool{}}
	hostIsNew := c.new.Dialect == HostStruct
	if hostIsNew {
		h.host, h.kernel = h.kernel, h.host
	}
	h.code = footprintOf(h.kernel)
	h.widened = widenedByCode(h.kernel, &h.code)
	if c.certain(layout.TopicArguments) {
		h.check()
	} else if c.estimatesArguments() {
		h.check()
		c.weaken()
	}
	result := h.judge()
	if hostIsNew {
		for _, change := range c.changes {
			change.Old, change.New = change.New, change.Old
		}
	}
	return result
}

func (h *hostCheck) check() {
	arguments := h.kernel.OfKind(layout.Explicit)
	h.index(arguments)
	name := usableName(arguments)
	end, needed := 0, 0
	for _, argument := range arguments {
		h.checkArgument(withoutLabel(argument), h.named[name(argument)])
		end, needed = max(end, argument.End()), max(needed, h.neededEnd(argument))
	}
	needed = max(needed, h.checkStrayReads())
	h.checkRest(end)
	slices.SortStableFunc(h.changes, func(a, b *Change) int { return a.firstOffset() - b.firstOffset() })
	h.checkLength(end, needed)
}

// checkLength takes where the kernel's arguments end, and where the bytes that it needs do.
func (h *hostCheck) checkLength(end, needed int) {
	size := h.host.Segment.Size
	if size >= needed {
		h.restsOnCode = h.restsOnCode || size < end && h.code.complete
		return
	}
	wants := "the kernel's arguments take"
	if h.code.sure.touch(span{needed - 1, needed}) {
		wants = "the kernel reads as far as"
	}
	change := &Change{Subject: Segment, Label: "buffer", Old: &Place{Size: size}, New: &Place{Size: needed}}
	change.add(Short, HostChanged, fmt.Sprintf("the struct has %s, and %s %d", diag.Count(size, "byte"), wants, needed))
	h.record(change)
}

// withoutLabel drops a type that only .value_type gives.
func withoutLabel(argument *layout.Field) *layout.Field {
	if !argument.TypeIsLabel {
		return argument
	}
	untyped := *argument
	untyped.Content = layout.Content{}
	return &untyped
}

func (c *Change) firstOffset() int {
	if c.New == nil {
		return *c.Old.Offset
	}
	return *c.New.Offset
}

// index flattens the host struct to its values, and finds those that an argument could be named after.
func (h *hostCheck) index(arguments []*layout.Field) {
	h.members = h.host.OfKind(layout.Explicit)
	h.named = make(map[string]*hostPart, len(h.members))
	for _, member := range h.members {
		for _, r := range runsOf(member, member.Offset) {
			if last := len(h.values) - 1; last >= 0 && r.offset < h.values[last].end {
				h.values[last].class, h.values[last].end = "", max(h.values[last].end, r.end)
				continue
			}
			h.values, h.owners = append(h.values, r), append(h.owners, member)
		}
	}
	for i, value := range h.values {
		// Inside one of the kernel's own structs, a name is that struct's and not an argument's.
		at := sort.Search(len(arguments), func(j int) bool { return arguments[j].End() > value.offset })
		if value.name == "" || at < len(arguments) && arguments[at].Size > value.end-value.offset {
			continue
		}
		name := lastName(value.name)
		if _, repeated := h.named[name]; repeated {
			h.named[name] = nil
		} else {
			h.named[name] = h.part(i)
		}
	}
	for _, m := range h.members {
		if inner := h.named[m.Name]; inner == nil || inner.member != m {
			h.named[m.Name] = &hostPart{m, m.Label, m.Type, m.Offset, m.Size}
		}
	}
	delete(h.named, "")
}

func (h *hostCheck) part(i int) *hostPart {
	value, member := h.values[i], h.owners[i]
	label := member.Label
	if value.name != "" && !lex.StartsWithAny(value.name, "[", ".") {
		label += "."
	}
	return &hostPart{member, label + value.name, value.typeName, value.offset, value.end - value.offset}
}

func (p *hostPart) isScalar() bool { return p != nil && !isCompound(p.member) }

func isCompound(f *layout.Field) bool { return len(f.Members) > 0 || f.Elements > 0 }

func (p *hostPart) place() *Place {
	return &Place{Field: p.member.ID, Name: p.label, Type: p.typeName, Offset: new(p.offset), Size: p.size}
}

// valuesIn gives the index range of the host's values that touch the bytes from start to end.
func (h *hostCheck) valuesIn(start, end int) (first, past int) {
	first = sort.Search(len(h.values), func(i int) bool { return h.values[i].end > start })
	past = sort.Search(len(h.values), func(i int) bool { return h.values[i].offset >= end })
	return first, max(first, past)
}

func (h *hostCheck) claim(start, end int) {
	first, past := h.valuesIn(start, end)
	for _, value := range h.values[first:past] {
		h.claimed[value.offset] = true
	}
}

func (h *hostCheck) checkArgument(argument *layout.Field, namesake *hostPart) {
	if argument.Size == 0 {
		return
	}
	h.claim(argument.Offset, argument.End())
	change := &Change{Subject: Argument, Label: argument.Label, New: placeOf(argument, "")}
	switch {
	case argument.IsPadding, isPaddingName(argument.Name) && (argument.Class == "" || argument.Elements > 0):
		// Hand-written kernels list their gaps as arguments, and take anything there. checkStrayReads has those that are read.
	case namesake != nil && namesake.offset != argument.Offset:
		h.claim(namesake.offset, namesake.offset+namesake.size)
		change.Old = namesake.place()
		if namesake.size != argument.Size {
			change.add(Resized, HostChanged, fmt.Sprintf("the host has %s, and %s %s",
				describe(namesake.typeName, namesake.size), h.kernelWants(spanOf(argument)), describe(argument.Type, argument.Size)))
		}
		change.add(Moved, HostChanged, h.misplaced(namesake.offset, argument))
		h.doubtName(change)
	default:
		if !h.fitsAsLoaded(argument) {
			h.checkBytes(change, argument, namesake)
		}
		if namesake == nil && len(change.Kinds) == 0 {
			h.nameless++
		}
	}
	h.excuse(change, spanOf(argument))
	h.record(change)
}

func (h *hostCheck) judge() Outcome {
	if code := h.kernel.Code; code != nil && !code.Complete {
		h.gaps = append(h.gaps, escapeGap(code, "in the kernel"))
	}
	gaps := h.allGaps("differently named or nameless argument", "matched by position")
	first := slices.IndexFunc(h.changes, func(change *Change) bool { return change.Impact.Differs() })
	filled := "the bytes that the kernel takes"
	if h.code.complete {
		filled = "the bytes that the kernel reads"
	}
	switch {
	case first >= 0:
		return h.judgeMismatch(h.changes[first], gaps)
	case slices.ContainsFunc(gaps, hidesArguments):
		return outcome(Same, "Not compared", "the kernel's arguments are not known", "", gaps)
	case len(gaps) > 0:
		return outcome(Same, "No known mismatch", "the host struct fills "+filled, "", gaps)
	case !h.code.complete:
		filled = "every argument where the kernel takes it"
	}
	return outcome(Same, "Host struct matches", "it fills "+filled, "", nil)
}

// judgeMismatch takes the first one.
func (h *hostCheck) judgeMismatch(mismatch *Change, gaps []Gap) Outcome {
	last := h.changes[len(h.changes)-1]
	summary := "the first mismatch is " + mismatch.Label + ": " + mismatch.Note
	advice := "The struct is laid out by x86-64 C rules."
	isPastTheEnd := mismatch == last || mismatch.Is(Missing) && mismatch.firstOffset() >= h.host.Segment.Size
	if last.Is(Short) && isPastTheEnd {
		summary = "the buffer is too short: " + last.Note
		if mismatch.Subject == Bytes {
			summary += "; " + mismatch.Label + " are past its end"
		} else if mismatch != last {
			summary += "; " + mismatch.Label + " is the first one left out"
		}
	} else if last.Is(Short) {
		advice = "The buffer is also too short: " + last.Note + ". " + advice
	}
	headline, _ := wording(h.impact(), nil, false)
	return outcome(h.impact(), headline, summary, advice, gaps)
}
