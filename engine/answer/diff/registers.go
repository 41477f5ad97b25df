package diff

import (
	"cmp"
	"fmt"
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/read/stated"
)

const userSGPRs = layout.UserSGPRsName

// registersOf spells where a field is at launch. Only a prediction can tell a field that is
// preloaded from one that rides along, so against a compiled kernel the two count alike.
func (c *comparer) registersOf(f *layout.Field) string {
	predicted := c.old.Basis != layout.Stated && c.new.Basis != layout.Stated
	ridesAlong := predicted && !f.Preloaded() && f.Preloading.Cause != layout.HalfPreloaded
	switch {
	case !c.registersKnown:
		return ""
	case f.Location == "" || ridesAlong:
		return inMemory
	}
	return f.Location
}

func (c *comparer) comparePreloading(change *Change, a, b *layout.Field) {
	was, is := change.Old.Registers, change.New.Registers
	impact := RegistersChanged
	if a.Location == b.Location {
		impact = Same // the launch fills the same registers; only the code reads them differently
	}
	switch {
	case was == is:
	case was == inMemory:
		change.add(PreloadWon, impact, preloadingNote(b.Preloading.Cause))
	case is == inMemory:
		change.add(PreloadLost, impact, preloadingNote(b.Preloading.Cause))
	case change.Subject == Argument && !change.Impact.Differs():
		change.add(Relocated, impact, c.relocationNote())
	}
}

func (c *comparer) relocationNote() string {
	if was, is := c.old.Preload.FirstSGPR, c.new.Preload.FirstSGPR; was != is {
		return fmt.Sprintf("preloading starts at s%d, not s%d", is, was)
	}
	return "the preloaded bytes changed"
}

// preloadingNote is the short form of a cause, for a table's cell.
func preloadingNote(cause layout.Cause) string {
	switch cause {
	case layout.MarkedInReg:
		return "it is inreg, and fits"
	case layout.WithinCount:
		return "within the preload count"
	case layout.HiddenRead:
		return "the kernel reads it"
	case layout.HiddenBefore:
		return "it comes before a hidden read"
	case layout.HalfPreloaded:
		return "only a part of it fits"
	case layout.NotAsked:
		return "preloading is not asked for"
	case layout.NoHardware:
		return "the GPU cannot preload"
	case layout.OverBudget:
		return "it does not fit in the user SGPRs"
	case layout.AfterStop, layout.NotRead:
		return "preloading stops before it"
	case layout.PassedByRef, layout.IsAggregate:
		return "aggregates and byref arguments stay in memory"
	case layout.CompilerDeclines:
		return "the release or a flag rules it out"
	case layout.RidesAlong:
		return "its bytes only share an SGPR"
	}
	return ""
}

// compareRegisters covers what the launch sets up beside the arguments.
func (c *comparer) compareRegisters() {
	withSystem := c.certain(stated.TopicSystem)
	withScratch, withWorkItems := withSystem && c.certain(layout.TopicScratch), withSystem && c.certain(layout.TopicWorkItems)
	inputs := func(l *layout.Layout) []layout.Register {
		registers := slices.Clone(l.UserSGPRs)
		if withSystem {
			registers = slices.Concat(registers, l.SystemSGPRs, l.TTMPs, l.VGPRs)
		}
		return slices.DeleteFunc(registers, func(r layout.Register) bool {
			if r.File == "v" {
				return !withWorkItems
			}
			return r.Name == layout.UnusedSGPRs || r.Name == layout.ScratchWaveOffset && !withScratch
		})
	}
	note := retargeting{c.old.Layout, c.new.Layout}.inputNote
	p := newPairing(inputs(c.old.Layout), inputs(c.new.Layout)).joinInOrder(func(r layout.Register) string { return r.Name })
	for _, pair := range p.pairs() {
		a, b := p.items(pair)
		change := &Change{Subject: Register, Label: cmp.Or(a.Name, b.Name), Old: &Place{Registers: a.String()}, New: &Place{Registers: b.String()}}
		switch {
		case pair[0] == unmatched:
			change.Old = nil
			change.add(Added, RegistersChanged, note(b.Name))
		case pair[1] == unmatched:
			change.New = nil
			change.add(Removed, RegistersChanged, note(a.Name))
		case a != b && !c.followsUserSGPRs(a, b):
			change.add(Relocated, RegistersChanged, note(b.Name))
		}
		c.record(change)
	}
	c.compareCounts()
}

// followsUserSGPRs reports a system SGPR that moved only because the user SGPRs end elsewhere.
func (c *comparer) followsUserSGPRs(a, b layout.Register) bool {
	distance := a.First - c.old.UserSGPRCount
	areScalar := a.File == "s" && b.File == "s"
	return areScalar && distance >= 0 && distance == b.First-c.new.UserSGPRCount
}

func (c *comparer) compareCounts() {
	a, b := c.old.Preload, c.new.Preload
	// Padding alone can lengthen the window, and then no field tells of it.
	windowDiffers := a.Length != b.Length || a.Length > 0 && a.Offset != b.Offset
	if windowDiffers && c.old.UserSGPRCount == c.new.UserSGPRCount && !c.impact().Differs() {
		change := &Change{Subject: Register, Label: "preload window", Old: registerSpan(a.FirstSGPR, a.Length), New: registerSpan(b.FirstSGPR, b.Length)}
		change.add(Resized, RegistersChanged, fmt.Sprintf("bytes [%d, %d) → [%d, %d)", a.Start(), a.End(), b.Start(), b.End()))
		c.record(change)
	}
	if was, is := c.old.UserSGPRCount, c.new.UserSGPRCount; was != is {
		change := &Change{Subject: Register, Label: userSGPRs, Old: registerSpan(0, was), New: registerSpan(0, is)}
		change.add(Resized, RegistersChanged, fmt.Sprintf("%d → %d", was, is))
		if len(c.new.SystemSGPRs) > 0 {
			change.remark(fmt.Sprintf("system SGPRs now start at s%d", is))
		}
		c.record(change)
	}
}

func registerSpan(first, count int) *Place {
	if count == 0 {
		return &Place{Registers: nothing}
	}
	return &Place{Size: 4 * count, Registers: layout.RegisterRange("s", first, count)}
}
