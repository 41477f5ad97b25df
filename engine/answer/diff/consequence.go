package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// story is one effect, and the rule behind it where a table of targets decides it.
type story struct{ cause, effect string }

func (s story) String() string {
	if s.cause == "" || s.effect == "" {
		return s.cause + s.effect
	}
	return s.cause + ", so " + s.effect
}

// mostStories keeps a consequence to about one line.
const mostStories = 2

// Consequence says in one sentence how one kernel's layout differs under other options, and why:
// "LLVM 19 gives the queue pointer no SGPRs, so the kernarg pointer moved to s[2:3]."
// The options complete "With ...", and are named where no rule is.
func Consequence(before, after *layout.Layout, options string) string {
	t := retargeting{before, after}
	all := []story{t.arguments(), t.lostPreloading(), t.inputs(), t.preloading(), t.hiddenBlock(), t.systemRegisters()}
	stories := slices.DeleteFunc(all, func(s story) bool { return s == story{} })
	if len(stories) == 0 {
		return "With " + options + ", no argument or register moves."
	}
	sentence := stories[0].String()
	if stories[0].cause == "" {
		sentence = "With " + options + ", " + sentence
	}
	for _, next := range stories[1:min(len(stories), mostStories)] {
		sentence += "; " + next.String()
	}
	return sentence + "."
}

func (t retargeting) arguments() story {
	before, after := t.old.OfKind(layout.Explicit), t.new.OfKind(layout.Explicit)
	if len(before) != len(after) {
		return story{effect: "the kernel has " + diag.Count(len(after), "argument")}
	}
	if was, is := t.old.Segment.ExplicitBase, t.new.Segment.ExplicitBase; was != is && len(after) > 0 {
		return story{fmt.Sprintf("OS %s starts the arguments at byte %d", t.new.Target.OS, is), "every offset changed"}
	}
	for i, f := range after {
		switch was := before[i]; {
		case f.Offset != was.Offset:
			return story{effect: fmt.Sprintf("%s moved from byte %d to %d", f.Label, was.Offset, f.Offset)}
		case f.Size != was.Size:
			return story{effect: fmt.Sprintf("%s has %s, not %d", f.Label, diag.Count(f.Size, "byte"), was.Size)}
		case !slices.EqualFunc(f.Members, was.Members, samePlace):
			return story{effect: "the members of " + f.Label + " moved"}
		}
	}
	return story{}
}

func samePlace(a, b layout.Member) bool {
	return a.Offset == b.Offset && a.BitOffset == b.BitOffset && a.Size == b.Size
}

func (t retargeting) lostPreloading() story {
	if t.old.Preload.Length == 0 || t.new.Preload.Length > 0 {
		return story{}
	}
	return story{t.preloadingRule(), "every argument is loaded from memory"}
}

func (t retargeting) preloading() story {
	was, is := t.old.Summary(), t.new.Summary()
	s := story{cause: t.preloadingRule()}
	switch {
	case t.new.Preload.Length == 0:
		return story{}
	case was.PreloadedArguments != is.PreloadedArguments:
		s.effect = fmt.Sprintf("preloading covers %d of %s, not %d", is.PreloadedArguments, diag.Count(is.Arguments, "argument"), was.PreloadedArguments)
	case t.old.Preload.End() != t.new.Preload.End():
		s.effect = fmt.Sprintf("preloading stops at byte %d, not %d", t.new.Preload.End(), t.old.Preload.End())
	default:
		return story{}
	}
	if s.cause == "" && t.new.Preload.Stop.Cause == layout.OverBudget {
		s.effect += ", as no more fits in the " + userSGPRs
	}
	return s
}

func (t retargeting) hiddenBlock() story {
	was, is := t.old.Segment, t.new.Segment
	size := "the segment has " + diag.Count(is.Size, "byte") + ", not " + strconv.Itoa(was.Size)
	gone, come := goneAndCome(hiddenLabels(t.old), hiddenLabels(t.new))
	switch {
	case was.HiddenSize > 0 && is.HiddenSize == 0:
		return story{effect: "the hidden block is left out, and " + size}
	case was.HiddenSize == 0 && is.HiddenSize > 0:
		return story{effect: "the kernel gets a hidden block, and " + size}
	case was.HiddenSize != is.HiddenSize:
		return story{effect: story{"the hidden block has " + diag.Count(is.HiddenSize, "byte"), size}.String()}
	case was.Size != is.Size:
		return story{effect: size}
	case was.HiddenSize > 0 && was.HiddenBase != is.HiddenBase:
		return story{effect: "the hidden block starts at byte " + strconv.Itoa(is.HiddenBase)}
	case len(gone) > 0:
		return story{effect: "the hidden block no longer lists " + firstOf(gone)}
	case len(come) > 0:
		return story{effect: "the hidden block also lists " + firstOf(come)}
	}
	return story{}
}

func hiddenLabels(l *layout.Layout) (labels []string) {
	for _, f := range l.OfKind(layout.Hidden) {
		labels = append(labels, f.Label)
	}
	return labels
}

func firstOf(names []string) string {
	if len(names) <= 2 {
		return strings.Join(names, " and ")
	}
	return names[0] + " and " + strconv.Itoa(len(names)-1) + " others"
}

// systemRegisters says nothing of system SGPRs that only follow the user SGPRs.
func (t retargeting) systemRegisters() story {
	cpu := t.new.Target.CPU
	_, wasPadded := t.old.UserSGPR(layout.UnusedSGPRs)
	_, isPadded := t.new.UserSGPR(layout.UnusedSGPRs)
	start := "the system SGPRs start at s" + strconv.Itoa(t.new.UserSGPRCount)
	gone, come := goneAndCome(idNames(t.old), idNames(t.new))
	switch {
	case len(t.old.TTMPs) == 0 && len(t.new.TTMPs) > 0:
		return story{cause: cpu + " keeps the workgroup ids in TTMP registers"}
	case len(t.old.TTMPs) > 0 && len(t.new.TTMPs) == 0:
		return story{cause: cpu + " keeps the workgroup ids in SGPRs, from s" + strconv.Itoa(t.new.UserSGPRCount)}
	case isPadded && !wasPadded:
		return story{cpu + " must start a wave32 with 16 SGPRs set up", start}
	case wasPadded && !isPadded:
		return story{effect: "no user SGPRs are left unused, and " + start}
	case len(gone) > 0:
		return story{effect: "no register holds " + firstOf(gone)}
	case len(come) > 0:
		return story{effect: "the kernel also gets " + firstOf(come)}
	case len(t.new.VGPRs) > 0 && !slices.Equal(t.old.VGPRs, t.new.VGPRs):
		last := t.new.VGPRs[len(t.new.VGPRs)-1]
		return story{cause: cpu + " has " + last.Name + " in " + last.String()}
	}
	return story{}
}

// idNames lists the system registers that are sure to be there.
func idNames(l *layout.Layout) []string {
	var names []string
	for _, register := range slices.Concat(l.SystemSGPRs, l.TTMPs, l.VGPRs) {
		if !register.Maybe {
			names = append(names, register.Name)
		}
	}
	return names
}
